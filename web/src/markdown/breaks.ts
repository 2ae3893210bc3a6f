import type { Root } from "mdast";
import { visit } from "unist-util-visit";

/** `<br>` is the one tag that is honoured: a table's cell has no other way to break a line. */
export function remarkBreakTags() {
  return (tree: Root) => {
    visit(tree, "html", (node, index, parent) => {
      if (parent && index !== undefined && /^<br\s*\/?>$/i.test(node.value)) {
        parent.children[index] = { type: "break" };
      }
    });
  };
}
