import { useMutation } from "@tanstack/react-query";
import { fromEvent, type FileWithPath } from "file-selector";
import { useEffect, useEffectEvent, useState, type DragEvent as ReactDragEvent } from "react";

import { pickedFrom, type Picked } from "./picked";

type Drag = DragEvent | ReactDragEvent;

/**
 * Props that make an element take dropped files and folders, and set `data-over` meanwhile.
 * With `anywhere` it also takes what no other element of the page does.
 */
export function useFileDrop(
  onFiles: ((files: Picked[]) => void) | undefined,
  { anywhere = false } = {},
) {
  const [over, setOver] = useState(false);
  const walking = useMutation({
    mutationFn: (files: Promise<unknown>) => files as Promise<FileWithPath[]>,
    onSuccess: (files) => onFiles?.(files.map(pickedFrom)),
  });
  function handle(event: Drag) {
    const taken =
      !!onFiles && !event.defaultPrevented && !!event.dataTransfer?.types.includes("Files");
    setOver(taken && event.type === "dragover");
    if (!taken) return;
    event.preventDefault();
    // What was dropped can be read only during the event.
    if (event.type === "drop") walking.mutate(fromEvent(event));
  }

  const handleOnPage = useEffectEvent(handle);
  useEffect(() => {
    if (!anywhere) return;
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, (event) => handleOnPage(event), { signal: listening.signal });
    return () => listening.abort();
  }, [anywhere]);

  return {
    "data-over": over || undefined,
    "aria-busy": walking.isPending || undefined,
    ...(anywhere ? {} : { onDragOver: handle, onDragLeave: handle, onDrop: handle }),
  };
}
