import { t } from "@/i18n";
import { formatMonth } from "@/i18n/format";

const DAY_MS = 86_400_000;

/** Heads runs of a list, newest first, by when they were last used in the reader's own calendar. */
export function byPeriod<T extends { updated_at: string }>(items: readonly T[], now = new Date()) {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const period = periodOf(new Date(item.updated_at), now);
    groups.set(period, [...(groups.get(period) ?? []), item]);
  }
  return [...groups];
}

function periodOf(time: Date, now: Date): string {
  const daysAgo = dayNumber(now) - dayNumber(time);
  if (daysAgo <= 0) return t("Today");
  if (daysAgo === 1) return t("Yesterday");
  if (daysAgo <= 7) return t("Previous 7 days");
  return daysAgo <= 30 ? t("Previous 30 days") : formatMonth(time);
}

/** Counted from the date, since a day on which the clocks change isn't 24 hours long. */
function dayNumber(time: Date): number {
  return Date.UTC(time.getFullYear(), time.getMonth(), time.getDate()) / DAY_MS;
}
