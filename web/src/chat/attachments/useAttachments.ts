import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";

import { changeConversation, conversationQuery, type Attachments } from "@/api/conversations";
import type { Conversation } from "@/api/types";

/** A conversation's attachments. A change shows at once, and goes back if it is refused. */
export function useAttachments({ id, collections, pins, retrieval_mode }: Conversation) {
  const latest = useRef<Promise<unknown>>(undefined);
  const saving = useMutation({
    mutationFn: (attachments: Attachments) => changeConversation(id, attachments),
    scope: { id },
    meta: { refreshes: [conversationQuery(id).queryKey] },
  });
  return {
    value: saving.isPending ? saving.variables : { collections, pins, retrieval_mode },
    change: (attachments: Attachments) => {
      latest.current = saving.mutateAsync(attachments).catch(() => {}); // A notification tells.
    },
    /** A message must not overtake the change that it relies on. */
    saved: () => latest.current,
  };
}
