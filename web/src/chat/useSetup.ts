import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";

import { refresh } from "@/api/cache";
import { changeConversation, CONVERSATIONS, conversationQuery } from "@/api/conversations";
import type { Conversation } from "@/api/types";
import type { Setup } from "@/shell/features";

/** How a conversation is set up. A change shows at once, and goes back if it is refused. */
export function useSetup(conversation: Conversation) {
  const { id, collections, pins, retrieval_mode, expert, catalogs, project_id, language } =
    conversation;
  const latest = useRef<Promise<unknown>>(undefined);
  const saving = useMutation({
    mutationFn: ({ from, to }: { from: Setup; to: Setup }) =>
      changeConversation(id, difference(from, to)),
    onSuccess: (_, { from, to }) => {
      if (from.project_id !== to.project_id) void refresh(CONVERSATIONS);
    },
    scope: { id },
    meta: { refreshes: [conversationQuery(id).queryKey] },
  });
  const value: Setup = saving.isPending
    ? saving.variables.to
    : { collections, pins, retrieval_mode, expert, catalogs, project_id, language };
  return {
    value,
    change: (to: Setup) => {
      // A notification tells of a refusal.
      latest.current = saving.mutateAsync({ from: value, to }).catch(() => {});
    },
    /** A message must not overtake the change that it relies on. */
    saved: () => latest.current,
  };
}

/** What is left alone isn't sent, so it can't undo a change made elsewhere. */
function difference(from: Setup, to: Setup): Partial<Setup> {
  const names = Object.keys({ ...from, ...to }) as (keyof Setup)[];
  return Object.fromEntries(
    names.filter((name) => to[name] !== from[name]).map((name) => [name, to[name] ?? null]),
  );
}
