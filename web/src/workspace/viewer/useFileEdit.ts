import { useMutation } from "@tanstack/react-query";

import { queryClient, refresh } from "@/api/cache";
import { FILES, saveFile, type StoredFile } from "@/api/files";
import { hasStatus } from "@/api/problem";
import { useDraft } from "@/session/drafts";

import { useHere } from "../place";
import { encode, type Decoded } from "./text";
import { textQuery } from "./textQuery";

/** Text, and the tag of the version that it was made from. */
interface Edit {
  text: string;
  tag: string;
}

const editIn = (kept: string) => (kept ? (JSON.parse(kept) as Edit) : undefined);

/** Changes to a file. They outlive a reload, and are saved only over the version they began on. */
export function useFileEdit(file: StoredFile, stored: Decoded & Edit) {
  const { folder } = useHere();
  const [kept, keep, keptNow] = useDraft(`file.${file.id}`);
  const edit = editIn(kept);
  const change = ({ text, tag }: Edit) => keep(JSON.stringify({ text, tag }));

  const saving = useMutation({
    async mutationFn({ text, tag }: Edit) {
      try {
        const saved = await saveFile(folder, file.path, encode({ ...stored, text }), tag);
        queryClient.setQueryData(textQuery(folder, saved).queryKey, {
          ...stored,
          text,
          tag: saved.tag,
        });
        await refresh(FILES);
        // What was typed while it was being saved is the next edit.
        const since = editIn(keptNow());
        if (since && since.text !== text) change({ ...since, tag: saved.tag });
        else keep("");
      } catch (error) {
        if (hasStatus(error, 409)) await refresh(FILES);
        throw error;
      }
    },
    meta: { showsError: true },
  });

  const unsaved = !!edit && edit.text !== stored.text;
  return {
    text: edit?.text ?? stored.text,
    unsaved,
    /** Whether someone else has saved since this edit began. */
    overtaken: unsaved && edit.tag !== stored.tag && !saving.isPending,
    saving,
    type: (text: string) =>
      text === stored.text && !saving.isPending
        ? keep("")
        : change({ text, tag: edit?.tag ?? stored.tag }),
    save: () => unsaved && !saving.isPending && saving.mutate(edit),
    saveOverTheirs: () => edit && saving.mutate({ ...edit, tag: stored.tag }),
    discard: () => {
      keep("");
      saving.reset();
    },
  };
}
