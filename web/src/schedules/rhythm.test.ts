import { expect, test } from "vitest";

import { rhythmOf, timingOf } from "./rhythm";

test.each([
  ["5 7 * * *", "daily"],
  ["0 9 * * 0,1,5", "weekly"],
  ["30 18 L * *", "monthly"],
  ["0 9 31 * *", "cron"],
  ["0 9 1 * 1", "cron"],
  ["*/5 * * * MON", "cron"],
])("%s comes back from the form as it went in", (cron, kind) => {
  const timing = { cron, timezone: "Asia/Shanghai" };
  expect(rhythmOf(timing).kind).toBe(kind);
  expect(timingOf(rhythmOf(timing))).toEqual(timing);
});

test("a single run is shown by the clock of its own zone", () => {
  const rhythm = rhythmOf({ at: "2099-07-01T01:00:00Z", timezone: "Asia/Shanghai" });
  expect(timingOf(rhythm)).toEqual({ at: "2099-07-01T09:00", timezone: "Asia/Shanghai" });
});

test("a week with no days is no timing", () => {
  expect(timingOf({ ...rhythmOf({ cron: "0 9 * * 1" }), weekdays: [] })).toBeUndefined();
});
