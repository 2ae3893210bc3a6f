import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";

import { queryClient } from "@/api/cache";
import { FILES, type StoredFile } from "@/api/files";
import { hasStatus } from "@/api/problem";
import { useDraft } from "@/session/drafts";

import { appended } from "../output/printed";
import {
  editNotebook,
  notebookQuery,
  runNotebook,
  type Cell,
  type Edit,
  type RunEvent,
} from "../sandbox";

/** What is typed in a cell but not yet saved, with the source that it began from. */
export interface Typing {
  source: string;
  was: string;
}

export type NotebookState = ReturnType<typeof useNotebook>;

export function useNotebook(conversationId: string, path: string, file: StoredFile) {
  const options = notebookQuery(conversationId, path);
  const query = useQuery(options);
  const [kept, keep, keptNow] = useDraft(`notebook.${file.id}`);
  const [runningCell, setRunningCell] = useState<string>();
  const cellsNow = () => queryClient.getQueryData(options.queryKey)?.cells ?? [];

  function type(id: string, typing: Typing | undefined) {
    const all = { ...typingsIn(keptNow()), [id]: typing };
    keep(Object.values(all).some(Boolean) ? JSON.stringify(all) : "");
  }

  /** Saves what is typed, then these edits. A cell that someone else changed waits for a choice. */
  async function save(edits: Edit[]) {
    const typed = Object.entries(typingsIn(keptNow())).filter(([id, { was }]) =>
      cellsNow().some((cell) => cell.id === id && cell.source === was),
    );
    const all = [...typed.map(([id, typing]): Edit => ({ op: "change", id, ...typing })), ...edits];
    if (!all.length) return;
    const saved = await editNotebook(conversationId, path, all).catch(async (error: unknown) => {
      if (hasStatus(error, 409)) await query.refetch();
      throw error;
    });
    queryClient.setQueryData(options.queryKey, saved);
    for (const [id, { source }] of typed) {
      const since = typingsIn(keptNow())[id];
      type(id, since && since.source !== source ? { ...since, was: source } : undefined);
    }
  }

  async function run(ids: string[] | undefined) {
    await save([]);
    let id: string | undefined;
    const amend = (change: (cell: Cell) => Cell) =>
      queryClient.setQueryData(
        options.queryKey,
        (view) =>
          view && {
            ...view,
            cells: view.cells.map((cell) => (cell.id === id ? change(cell) : cell)),
          },
      );
    function show(event: RunEvent) {
      if (event.type === "cell_started") setRunningCell((id = event.cell_id));
      amend((cell) => advanced(cell, event));
    }
    return runNotebook(conversationId, path, ids, (events) => events.forEach(show)).finally(() =>
      setRunningCell(undefined),
    );
  }

  // One at a time and in order, so that a run never overtakes the edit before it.
  const inTurn = {
    scope: { id: `notebook ${file.id}` },
    meta: { refreshes: [FILES], showsError: true },
  };
  const editing = useMutation({ mutationFn: save, ...inTurn });
  const running = useMutation({ mutationFn: run, ...inTurn });

  const busy = editing.isPending || running.isPending;
  const catchUp = useEffectEvent(
    () => query.data && query.data.tag !== file.tag && query.refetch(),
  );
  useEffect(() => void (busy || catchUp()), [busy, file.tag]);

  return { query, typings: typingsIn(kept), type, editing, running, runningCell };
}

function typingsIn(kept: string): Record<string, Typing> {
  return JSON.parse(kept || "{}") as Record<string, Typing>;
}

function advanced(cell: Cell, event: RunEvent): Cell {
  switch (event.type) {
    case "cell_started":
    case "cleared":
      return { ...cell, outputs: [] };
    case "output":
      return { ...cell, outputs: appended(cell.outputs, event.output) };
    case "cell_ended":
      return event.cell;
    default:
      return cell;
  }
}
