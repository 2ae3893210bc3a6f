import i18next from "i18next";
import { expect, test } from "vitest";

import { byPeriod } from "./periods";

test("conversations are grouped by calendar days, not by hours", async () => {
  await i18next.init({ lng: "en" });
  const times = [
    "03-30T00:01",
    "03-29T23:59",
    "03-29T00:00",
    "03-23T00:00",
    "03-22T23:59",
    "01-05T12:00",
  ];
  const items = times.map((time) => ({ updated_at: `2026-${time}` }));

  const groups = byPeriod(items, new Date("2026-03-30T00:05"));

  expect(groups.map(([period, members]) => [period, members.length])).toEqual([
    ["Today", 1],
    ["Yesterday", 2],
    ["Previous 7 days", 1],
    ["Previous 30 days", 1],
    ["January 2026", 1],
  ]);
});
