/** A part of a long document that can be drawn on its own. */
export interface Leaf {
  start: number;
  end: number;
  /** What it needs before it when it starts inside a table or a code block: the opening lines. */
  prefix: string;
}

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const TABLE_RULE = /^\|[\s:|-]+\|\s*$/;

/** Cuts Markdown between blocks where it can, and between lines where a block is too long. */
export function leavesOf(text: string, size = 12_000): Leaf[] {
  const leaves: Leaf[] = [];
  let leaf = { start: 0, prefix: "" };
  let [at, previous, fence, opening] = [0, "", "", ""];
  for (const line of text.split(/(?<=\n)/)) {
    const betweenBlocks = !fence && !previous.trim();
    if (betweenBlocks) opening = "";
    const length = at - leaf.start;
    if (length >= (betweenBlocks ? size : 2 * size) && (fence || !TABLE_RULE.test(line))) {
      leaves.push({ ...leaf, end: at });
      leaf = { start: at, prefix: opening };
    }
    const marker = FENCE.exec(line)?.[1];
    if (marker && !fence) [fence, opening] = [marker, line];
    else if (marker?.startsWith(fence) && line.trim() === marker) [fence, opening] = ["", ""];
    else if (!opening && TABLE_RULE.test(line)) opening = previous + line;
    [at, previous] = [at + line.length, line];
  }
  return [...leaves, { ...leaf, end: text.length }];
}
