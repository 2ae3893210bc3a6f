import type { Picked } from "@/ui/picked";

export type Batch =
  { route: "multipart"; files: Picked[] } | { route: "presigned"; files: [Picked] };

const REQUEST_BYTES = 4_000_000;
const FILES_A_REQUEST = 100;
/** What a part adds to its file: a boundary and headers. */
const PART_BYTES = 300;

/** Packs small files into requests that the server takes. Each large one goes on its own. */
export function batchesOf(files: readonly Picked[]): Batch[] {
  const batches: Batch[] = [];
  let open: Picked[] = [];
  let room = 0;
  for (const picked of files) {
    const bytes = picked.file.size + PART_BYTES + 3 * picked.path.length;
    if (bytes > REQUEST_BYTES) {
      batches.push({ route: "presigned", files: [picked] });
      continue;
    }
    if (bytes > room || open.length === FILES_A_REQUEST) {
      [open, room] = [[], REQUEST_BYTES];
      batches.push({ route: "multipart", files: open });
    }
    open.push(picked);
    room -= bytes;
  }
  return batches;
}
