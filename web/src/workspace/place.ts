import { createContext, use } from "react";

import type { Folder } from "@/api/files";

/** The folder that a file browser shows, and what the user may do there. */
export interface Place {
  folder: Folder;
  writable: boolean;
  /** The conversation whose sandbox runs notebooks. A project's own screen has none. */
  conversationId?: string;
}

export const Here = createContext<Place | null>(null);

export function useHere(): Place {
  const place = use(Here);
  if (!place) throw new Error("useHere is for the parts of a FileBrowser.");
  return place;
}
