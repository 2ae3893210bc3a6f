import { expect, test } from "vitest";

import { editsFor } from "./typing";

test("typing neither overwrites another's change nor is lost to their deletion", () => {
  const typing = { type: "code" as const, source: "mine", was: "old" };
  const typings = { untouched: typing, overtaken: typing, deleted: typing };
  const cells = [
    { id: "untouched", source: "old" },
    { id: "overtaken", source: "theirs" },
  ];

  expect(editsFor(typings, cells)).toEqual([
    { op: "change", id: "untouched", source: "mine", was: "old" },
    { op: "insert", id: "deleted", type: "code", source: "mine" },
  ]);
});
