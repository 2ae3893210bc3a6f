import { expect, test } from "vitest";

import { appended, overwritten } from "./printed";

test("a progress bar leaves its last state, and Windows line ends lose nothing", () => {
  expect(overwritten("a\r\n 10% done\r100%\nb\r")).toBe("a\n100% done\nb");
});

test("pieces of one stream join, and another stream stays apart", () => {
  const pieces = [
    ["stdout", "he"],
    ["stdout", "llo"],
    ["stderr", "oops"],
  ] as const;
  const outputs = pieces
    .map(([name, text]) => ({ type: "stream" as const, name, text }))
    .reduce(appended, []);
  expect(outputs).toMatchObject([{ text: "hello" }, { name: "stderr", text: "oops" }]);
});
