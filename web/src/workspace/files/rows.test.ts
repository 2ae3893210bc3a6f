import { expect, test } from "vitest";

import { rowsOf } from "./rows";

test("a tree lists folders first, counts in names, and hides what is in a closed folder", () => {
  const entries = [
    ...["a", "a b", "a/deep"].map((path) => ({ path, kind: "folder" as const })),
    ...["10.log", "2.log", "a b/hidden", "a/x", "a/deep/y"].map((path) => ({
      path,
      kind: "file" as const,
    })),
  ];
  const rows = rowsOf(entries, (path) => path !== "a b");
  expect(rows.map(({ path }) => path).join()).toBe("a,a/deep,a/deep/y,a/x,a b,2.log,10.log");
});
