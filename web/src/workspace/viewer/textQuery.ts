import { queryOptions } from "@tanstack/react-query";

import { readFile, type Folder, type StoredFile } from "@/api/files";

import { decode } from "./text";

/** A version never changes. Its tag comes with it, for a save that starts from it. */
export function textQuery(folder: Folder, { id, path, version, tag }: StoredFile) {
  return queryOptions({
    queryKey: ["file text", id, version],
    async queryFn() {
      const decoded = decode(await (await readFile(folder, path, version)).arrayBuffer());
      return decoded && { ...decoded, tag };
    },
    staleTime: Infinity,
    gcTime: 60_000,
  });
}
