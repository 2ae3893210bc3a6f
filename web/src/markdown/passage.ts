import type { ElementContent, Root, Text } from "hast";
import { visit } from "unist-util-visit";

/** In UTF-16 units, as JavaScript counts. */
export interface Span {
  start: number;
  end: number;
}

/** The server counts code points, so each emoji or rare character before a span shifts it here. */
export function fromCodePoints(text: string, { start, end }: Span): Span {
  const from = advance(text, 0, start);
  return { start: from, end: advance(text, from, end - start) };
}

function advance(text: string, from: number, codePoints: number): number {
  let at = from;
  for (let left = codePoints; left > 0 && at < text.length; left--) {
    at += text.codePointAt(at)! > 0xffff ? 2 : 1;
  }
  return at;
}

/** Wraps in `<mark>` all text that came from a span of the Markdown. */
export function rehypePassage({ source, span }: { source: string; span: Span }) {
  return (tree: Root) => {
    visit(tree, "text", (node, index, parent) => {
      // The text of a code block has no position of its own.
      const position = node.position ?? (node.value.trim() ? parent?.position : undefined);
      const [start, end] = [position?.start.offset, position?.end.offset];
      if (!parent || index === undefined || start === undefined || end === undefined) return;
      if (end <= span.start || start >= span.end) return;
      const within = { start: Math.max(span.start - start, 0), end: span.end - start };
      const pieces = marked(node, source.slice(start, end), within);
      parent.children.splice(index, 1, ...pieces);
      return index + pieces.length;
    });
  };
}

function marked({ value }: Text, written: string, span: Span): ElementContent[] {
  const [from, to] = [
    shownLength(written, value, span.start),
    shownLength(written, value, span.end),
  ];
  const text = (start: number, end?: number): Text => ({
    type: "text",
    value: value.slice(start, end),
  });
  return [
    text(0, from),
    { type: "element", tagName: "mark", properties: {}, children: [text(from, to)] },
    text(to),
  ];
}

/** How much of `shown` the first characters of `written` give. Escapes and indents give nothing. */
function shownLength(written: string, shown: string, characters: number): number {
  if (characters >= written.length) return shown.length;
  let length = 0;
  for (let at = Math.max(written.indexOf(shown), 0); at < characters; at++) {
    if (written[at] === shown[length]) length++;
  }
  return length;
}
