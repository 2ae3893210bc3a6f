import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";

import { queryClient } from "@/api/cache";
import { COLLECTIONS } from "@/api/collections";
import {
  discardDraft,
  documentQuery,
  DOCUMENTS,
  getDraft,
  publishDraft,
  saveDraft,
  textQuery,
} from "@/api/documents";
import { hasStatus } from "@/api/problem";
import type { Schemas } from "@/api/types";
import { useDraft } from "@/session/drafts";

/** Text, with the saved draft and the revision that it was made from. */
export type Edit = Pick<Schemas["DraftView"], "text" | "version" | "base">;
type Action = "save" | "publish" | "discard";

export function useEditing(documentId: string, opened: Edit) {
  const [, navigate] = useLocation();
  const [saved, setSaved] = useState(opened);
  const [kept, keep] = useDraft(`edit.${documentId}`);
  const [theirs, setTheirs] = useState<Edit>();
  const edit = kept ? (JSON.parse(kept) as Edit) : saved;

  async function save(): Promise<string> {
    const draft = await saveDraft(documentId, edit);
    setSaved(draft);
    keep("");
    return draft.version!;
  }

  async function perform(action: Action) {
    if (action === "save") return void (await save());
    if (action === "publish") await publishDraft(documentId, await save());
    else if (edit.version) await discardDraft(documentId, edit.version);
    keep("");
    navigate(`/documents/${documentId}/${action === "publish" ? "history" : "text"}`);
  }

  const acting = useMutation({
    mutationFn: (action: Action) =>
      perform(action).catch(async (error: unknown) => {
        if (!hasStatus(error, 409)) throw error;
        setTheirs(await whatChanged(documentId, edit.text));
      }),
    meta: { refreshes: [COLLECTIONS, DOCUMENTS], showsError: true },
  });

  const change = ({ text, version, base }: Edit) => keep(JSON.stringify({ text, version, base }));
  return {
    edit,
    unsaved: kept !== "",
    acting,
    /** What someone else wrote meanwhile. Nothing can be saved until `resolve` is called. */
    theirs,
    type: (text: string) => change({ ...edit, text }),
    resolve: (text: string) => {
      if (theirs) change({ ...theirs, text });
      setTheirs(undefined);
    },
  };
}

/** Someone else's draft, or if the draft is still ours, the revision that overtook it. */
async function whatChanged(documentId: string, ours: string): Promise<Edit> {
  const draft = await getDraft(documentId);
  if (draft.text !== ours) return draft;
  const { latest_revision: base } = await queryClient.fetchQuery({
    ...documentQuery(documentId),
    staleTime: 0,
  });
  return {
    version: draft.version,
    base,
    text: await queryClient.fetchQuery(textQuery(documentId, base)),
  };
}
