import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";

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
import { editsFor, isOvertaken, typingsIn, type Typing } from "./typing";

export type NotebookState = ReturnType<typeof useNotebook>;

export function useNotebook(conversationId: string, path: string, file: StoredFile) {
  const options = notebookQuery(conversationId, path);
  const query = useQuery(options);
  const [kept, keep, keptNow] = useDraft(`notebook.${file.id}`);
  const [runningCell, setRunningCell] = useState<string>();
  const runningNow = useRef(runningCell);
  const cellsNow = () => queryClient.getQueryData(options.queryKey)?.cells ?? [];

  function amend(id: string | undefined, change: (cell: Cell) => Cell) {
    const cells = cellsNow().map((cell) => (cell.id === id ? change(cell) : cell));
    queryClient.setQueryData(options.queryKey, (view) => view && { ...view, cells });
  }

  function type(id: string, typing: Typing | undefined) {
    const all = { ...typingsIn(keptNow()), [id]: typing };
    keep(Object.values(all).some(Boolean) ? JSON.stringify(all) : "");
  }

  /** Saves what is typed, then these edits. */
  async function save(edits: Edit[]): Promise<void> {
    const typed = editsFor(typingsIn(keptNow()), cellsNow());
    if (!typed.length && !edits.length) return;
    let saved;
    try {
      saved = await editNotebook(conversationId, path, [...typed, ...edits]);
    } catch (error) {
      if (hasStatus(error, 409)) await query.refetch();
      // The cell in conflict now says so itself, and the rest can be saved without it.
      if (editsFor(typingsIn(keptNow()), cellsNow()).length < typed.length) return save(edits);
      throw error;
    }
    // What a cell has printed so far isn't stored until it ends.
    const live = cellsNow().find(({ id }) => id === runningNow.current);
    queryClient.setQueryData(options.queryKey, saved);
    if (live) amend(live.id, (cell) => ({ ...cell, outputs: live.outputs }));
    for (const { id, source } of typed) {
      const since = typingsIn(keptNow())[id];
      type(id, since && since.source !== source ? { ...since, was: source } : undefined);
    }
  }

  function markRunning(id: string | undefined) {
    runningNow.current = id;
    setRunningCell(id);
  }

  function show(event: RunEvent) {
    if (event.type === "cell_started") markRunning(event.cell_id);
    amend(runningNow.current, (cell) => advanced(cell, event));
  }

  // A scope makes its mutations take turns, in order.
  const meta = { refreshes: [FILES], showsError: true };
  const editing = useMutation({ mutationFn: save, scope: { id: `edit ${file.id}` }, meta });
  const running = useMutation({
    async mutationFn(ids: string[] | undefined) {
      await editing.mutateAsync([]);
      const typings = typingsIn(keptNow());
      const inConflict = ({ id, source }: Cell) => typings[id] && isOvertaken(typings[id], source);
      // What would run isn't what the user sees.
      if (cellsNow().some((cell) => (!ids || ids.includes(cell.id)) && inConflict(cell))) return;
      return runNotebook(conversationId, path, ids, (events) => events.forEach(show));
    },
    onSettled: () => markRunning(undefined),
    scope: { id: `run ${file.id}` },
    meta,
  });

  const busy = editing.isPending || running.isPending;
  const catchUp = useEffectEvent(
    () => query.data && query.data.tag !== file.tag && query.refetch(),
  );
  useEffect(() => void (busy || catchUp()), [busy, file.tag]);

  return { query, typings: typingsIn(kept), type, editing, running, runningCell };
}

function advanced(cell: Cell, event: RunEvent): Cell {
  switch (event.type) {
    case "cell_started":
    case "cleared":
      return { ...cell, outputs: [] };
    case "output":
      return { ...cell, outputs: appended(cell.outputs, event.output) };
    case "cell_ended":
      return { ...event.cell, source: cell.source };
    default:
      return cell;
  }
}
