import { expect, test } from "vitest";

import { leavesOf } from "./leaves";

const HEADER = "| a | b |\n| --- | --- |\n";
const BLOCKS = [
  "Some words.\n\n",
  "# Title\n\n",
  `${HEADER}${"| 1 | 2 |\n".repeat(30)}\n`,
  `\`\`\`py\n${"x = 1\n\n".repeat(40)}\`\`\`\n\n`,
];

test("leaves cover the text once, and none is much over the size", () => {
  let seed = 7;
  const block = () => BLOCKS[(seed = (seed * 48271) % 2147483647) % BLOCKS.length];
  for (let trial = 0; trial < 100; trial++) {
    const text = Array.from({ length: trial }, block).join("");
    const pieces = leavesOf(text, 50).map(({ start, end }) => text.slice(start, end));
    expect(pieces.join("")).toBe(text);
    expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThan(130);
  }
});

test("the rest of a table gets its header, and the rest of a code block its fence", () => {
  expect(leavesOf(BLOCKS[2]!, 50)[1]?.prefix).toBe(HEADER);
  expect(leavesOf(BLOCKS[3]!, 50)[1]?.prefix).toBe("```py\n");
});

test("text after a table gets nothing from it", () => {
  expect(leavesOf(BLOCKS[2]! + BLOCKS[0]!.repeat(20), 50).at(-1)?.prefix).toBe("");
});
