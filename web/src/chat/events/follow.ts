import { isPassing } from "@/api/problem";
import { batches } from "@/api/stream";
import type { TaskEvent } from "@/api/types";

import { advance, isActive, type Progress } from "./progress";

export interface Viewer {
  /** Requests the events after an id. */
  connect: (after: number) => Promise<Response>;
  onProgress: (progress: Progress) => void;
  onConnection: (connected: boolean) => void;
  signal: AbortSignal;
}

const LONGEST_PAUSE_MS = 5_000;

/**
 * Follows a task until it rests, through streams that end on a timer and networks that drop.
 * Gives nothing if the viewer left first.
 */
export async function follow(from: Progress, viewer: Viewer): Promise<Progress | undefined> {
  let progress = from;
  let fruitless = 0;
  while (!viewer.signal.aborted) {
    const before = progress.lastId;
    try {
      const response = await viewer.connect(before);
      viewer.onConnection(true);
      for await (const batch of batches<TaskEvent>(response)) {
        for (const [id, event] of batch) progress = advance(progress, id, event);
        viewer.onProgress(progress);
      }
      if (!isActive(progress.status)) return progress;
    } catch (error) {
      if (viewer.signal.aborted) return;
      if (!isPassing(error)) throw error;
      viewer.onConnection(false);
    }
    fruitless = progress.lastId > before ? 0 : fruitless + 1;
    await pause(Math.min(250 * (2 ** fruitless - 1), LONGEST_PAUSE_MS));
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
