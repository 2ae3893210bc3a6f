/** Uploads in progress, by collection. They go on while the user looks at other screens. */
import { useSyncExternalStore } from "react";

import { refresh } from "@/api/cache";
import { addFiles, addLargeFile, COLLECTIONS } from "@/api/collections";
import { DOCUMENTS } from "@/api/documents";
import { hasStatus } from "@/api/problem";
import { isClutter, type Picked } from "@/ui/picked";

import { batchesOf, type Batch } from "./batches";

export interface Uploads {
  total: number;
  /** How many have been tried, whether or not they arrived. */
  tried: number;
  passedOver: number;
  failures: (Picked & { reason: string })[];
}

const NONE: Uploads = { total: 0, tried: 0, passedOver: 0, failures: [] };
const states = new Map<string, Uploads>();
const listeners = new Set<() => void>();
let line = Promise.resolve();

export function useUploads(collectionId: string): Uploads {
  return useSyncExternalStore(subscribe, () => states.get(collectionId) ?? NONE);
}

export function upload(collectionId: string, picked: readonly Picked[]) {
  const files = picked.filter(({ path }) => !isClutter(path));
  const again = new Set(files.map(({ path }) => path));
  change(collectionId, (state) => {
    const { total, tried, passedOver } = isSending(state) ? state : NONE;
    return {
      total: total + files.length,
      tried,
      passedOver: passedOver + picked.length - files.length,
      failures: state.failures.filter(({ path }) => !again.has(path)),
    };
  });
  for (const batch of batchesOf(files)) line = line.then(() => deliver(collectionId, batch));
}

export function dismissReport(collectionId: string) {
  change(collectionId, (state) => ({ ...state, passedOver: 0, failures: [] }));
}

export function isSending({ tried, total }: Uploads): boolean {
  return tried < total;
}

async function deliver(collectionId: string, { route, files }: Batch): Promise<void> {
  let failures: Uploads["failures"] = [];
  try {
    if (route === "multipart") await addFiles(collectionId, files);
    else await addLargeFile(collectionId, files[0].path, files[0].file);
  } catch (error) {
    if (hasStatus(error, 422) && files.length > 1) {
      // One bad name refuses the whole request, and must not take the other files with it.
      for (const file of files) await deliver(collectionId, { route: "multipart", files: [file] });
      return;
    }
    failures = files.map((file) => ({ ...file, reason: (error as Error).message }));
  }
  change(collectionId, (state) => ({
    ...state,
    tried: state.tried + files.length,
    failures: [...state.failures, ...failures],
  }));
  void refresh(COLLECTIONS, DOCUMENTS);
}

function change(collectionId: string, next: (state: Uploads) => Uploads) {
  states.set(collectionId, next(states.get(collectionId) ?? NONE));
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

addEventListener("beforeunload", (event) => {
  if ([...states.values()].some(isSending)) event.preventDefault();
});
