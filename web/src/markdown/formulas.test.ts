import { expect, test } from "vitest";

import { withDoubleDollars } from "./formulas";

test.each([
  ["So $x^2$ grows.", "So $$x^2$$ grows."],
  ["面积为$\\pi r^2$。", "面积为$$\\pi r^2$$。"],
  ["So \\( a_1 \\) is first.", "So $$a_1$$ is first."],
  ["\\[ E = mc^2 \\]", "$$\nE = mc^2\n$$"],
  ["1. Then:\n   $$a\n   + b$$\n2. Done", "1. Then:\n   $$\n   a\n   + b\n   $$\n2. Done"],
  ["> $$\n> a\n> $$", "> $$\n> a\n> $$"],
])("the formula in %j is found", (text, written) => {
  expect(withDoubleDollars(text)).toBe(written);
});

test.each([
  "It costs $5 and $10, or $5-$10.",
  "Between 5$ and 10$, or US$5/US$6.",
  "Set $HOME/$USER and $A:${B}.",
  "Run `echo $a$` or\n```sh\necho $x$ \\(y\\)\n```",
  "Still streaming:\n```\n$x$",
  "As \\[1\\] says, \\$x\\$.",
])("%j stays as it is", (text) => {
  expect(withDoubleDollars(text)).toBe(text);
});
