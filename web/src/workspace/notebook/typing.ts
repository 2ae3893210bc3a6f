import type { Cell } from "../sandbox";

/** What is typed in a cell but not yet saved, with the source that it began from. */
export interface Typing {
  type: Cell["type"];
  source: string;
  was: string;
}

export function typingsIn(kept: string): Record<string, Typing> {
  return JSON.parse(kept || "{}") as Record<string, Typing>;
}

/** Whether someone else has given the cell another source meanwhile. */
export function isOvertaken({ source, was }: Typing, stored: string): boolean {
  return stored !== was && stored !== source;
}

/** A cell that someone else changed waits for the user's choice. One that they deleted comes back. */
export function editsFor(typings: Record<string, Typing>, cells: Pick<Cell, "id" | "source">[]) {
  return Object.entries(typings).flatMap(([id, typing]) => {
    const { type, source } = typing;
    const was = cells.find((cell) => cell.id === id)?.source;
    if (was !== undefined && isOvertaken(typing, was)) return [];
    return was === undefined
      ? { op: "insert" as const, id, type, source }
      : { op: "change" as const, id, source, was };
  });
}
