import { useMutation } from "@tanstack/react-query";

import { changeConversation, CONVERSATIONS } from "@/api/conversations";
import type { Schemas } from "@/api/types";
import { closeDialog } from "@/ui/dialogs";

/** Saves what a dialog has changed in a conversation, and closes the dialog. */
export function useConversationChange(id: string) {
  return useMutation({
    mutationFn: (change: Schemas["ConversationChange"]) => changeConversation(id, change),
    onSuccess: closeDialog,
    meta: { refreshes: [CONVERSATIONS], showsError: true },
  });
}
