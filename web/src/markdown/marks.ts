import type { ElementContent, Root } from "hast";
import { SKIP, visit } from "unist-util-visit";

const LITERAL = new Set(["code", "a"]);

/** Turns each `[n]` that is a citation into `<cite>n</cite>`. Code and links keep theirs as text. */
export function rehypeMarks(cited: readonly number[]) {
  return (tree: Root) => {
    visit(tree, (node, index, parent) => {
      if (node.type === "element" && LITERAL.has(node.tagName)) return SKIP;
      if (node.type !== "text" || !parent || index === undefined) return;
      const pieces = node.value.split(/(\[\d+\])/).map((piece) => markOrText(piece, cited));
      parent.children.splice(index, 1, ...pieces);
      return index + pieces.length;
    });
  };
}

function markOrText(value: string, cited: readonly number[]): ElementContent {
  const n = cited.find((each) => value === `[${each}]`);
  if (n === undefined) return { type: "text", value };
  return {
    type: "element",
    tagName: "cite",
    properties: {},
    children: [{ type: "text", value: `${n}` }],
  };
}
