import { useMutation } from "@tanstack/react-query";

import { COLLECTIONS } from "@/api/collections";
import { deleteDocument, DOCUMENTS, retryDocument } from "@/api/documents";
import type { Document } from "@/api/types";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";

export function useDocumentActions({ id, path, members }: Document, onDeleted?: () => void) {
  const meta = { refreshes: [COLLECTIONS, DOCUMENTS] };
  const retrying = useMutation({ mutationFn: () => retryDocument(id), meta });
  const deleting = useMutation({ mutationFn: () => deleteDocument(id).then(onDeleted), meta });
  const askToDelete = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name: path }),
      consequence: members
        ? t("The files that came from this archive are deleted with it. This can't be undone.")
        : t(
            "All its revisions are deleted, and old citations of it no longer open. This can't be undone.",
          ),
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  return { retrying, askToDelete };
}
