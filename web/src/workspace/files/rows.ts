import type { StoredFile } from "@/api/files";

import { parentOf } from "./paths";

type Entry = Pick<StoredFile, "path" | "kind">;

const alphabet = new Intl.Collator(undefined, { numeric: true });

/** The entries that a tree shows, from top to bottom: folders first, and `2` before `10`. */
export function rowsOf<T extends Entry>(entries: readonly T[], isOpen: (path: string) => boolean) {
  const children = new Map<string, T[]>();
  for (const entry of entries) {
    const parent = parentOf(entry.path);
    if (!children.get(parent)?.push(entry)) children.set(parent, [entry]);
  }
  const under = (folder: string): T[] =>
    (children.get(folder) ?? [])
      .sort((a, b) => b.kind.localeCompare(a.kind) || alphabet.compare(a.path, b.path))
      .flatMap((entry) => [entry, ...(isOpen(entry.path) ? under(entry.path) : [])]);
  return under("");
}
