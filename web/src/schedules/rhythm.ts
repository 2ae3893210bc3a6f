/** The common timings as a form shows them, to and from the API's cron expressions. */
import type { Timing } from "./api";

export interface Rhythm {
  kind: "daily" | "weekly" | "monthly" | "once" | "cron";
  /** As HH:MM. */
  time: string;
  /** Cron's numbers: 0 is Sunday. */
  weekdays: string[];
  /** A number, or L for the last. */
  monthDay: string;
  /** As a `datetime-local` input holds it. */
  at: string;
  cron: string;
  timezone: string;
}

const COMMON = /^(\d\d?) (\d\d?) (?:\* \* \*|\* \* ([0-6](?:,[0-6])*)|([1-9]|1\d|2[0-8]|L) \* \*)$/;

export function rhythmOf({ cron, at, timezone }: Timing): Rhythm {
  const rhythm: Rhythm = {
    kind: at ? "once" : "cron",
    time: "09:00",
    weekdays: ["1"],
    monthDay: "1",
    at: at ? wallClock(at, timezone ?? "UTC") : "",
    cron: cron ?? "0 9 * * 1-5",
    timezone: timezone ?? "UTC",
  };
  const [, minute, hour, weekdays, monthDay] = cron?.match(COMMON) ?? [];
  if (!minute || !hour) return rhythm;
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (weekdays) return { ...rhythm, time, kind: "weekly", weekdays: weekdays.split(",") };
  if (monthDay) return { ...rhythm, time, kind: "monthly", monthDay };
  return { ...rhythm, time, kind: "daily" };
}

/** There is none while the form lacks something. */
export function timingOf(rhythm: Rhythm): Timing | undefined {
  const { kind, time, weekdays, monthDay, at, cron, timezone } = rhythm;
  if (kind === "once") return at ? { at, timezone } : undefined;
  if (kind === "cron") return cron.trim() ? { cron, timezone } : undefined;
  if (!time || (kind === "weekly" && !weekdays.length)) return undefined;
  const [hour, minute] = time.split(":").map(Number);
  const days = {
    daily: "* * *",
    weekly: `* * ${weekdays.toSorted().join(",")}`,
    monthly: `${monthDay} * *`,
  };
  return { cron: `${minute} ${hour} ${days[kind]}`, timezone };
}

function wallClock(instant: string, timeZone: string): string {
  // Swedish writes dates as ISO 8601 does.
  return new Date(instant).toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);
}
