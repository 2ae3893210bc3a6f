import { useDidUpdate } from "@mantine/hooks";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";

import { refresh } from "@/api/cache";
import { conversationList, conversationQuery, messageList } from "@/api/conversations";
import { taskQuery } from "@/api/tasks";
import type { Conversation } from "@/api/types";

import { isActive } from "./events/progress";

const POLL_MS = 2_000;
/** A model names a conversation within this time of its first answer. */
const TITLING_MS = 16_000;

/**
 * A conversation's messages, newest first, kept up with what its other members do. Running turns
 * have their own streams, so only two small things are polled: the count of turns, and the status
 * of a resting turn that someone else may approve or resume.
 */
export function useLiveMessages({ id, members, turns, title }: Conversation) {
  const shared = members.length > 0;
  const messages = useInfiniteQuery({ ...messageList(id), staleTime: 0 });
  const resting = messages.data?.find(
    ({ status }, index) =>
      status === "waiting" || (index === 0 && status !== "completed" && !isActive(status)),
  );
  const awaitsTitle = turns === 1 && title.endsWith("…");
  useQuery({
    ...conversationQuery(id),
    refetchInterval: () =>
      (shared || (awaitsTitle && Date.now() - messages.dataUpdatedAt < TITLING_MS)) && POLL_MS,
  });
  useDidUpdate(() => void refresh(conversationList.queryKey), [title]);
  const { data: task } = useQuery({
    ...taskQuery(resting?.task_id ?? ""),
    enabled: shared && !!resting,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  useDidUpdate(
    () => void messages.refetch({ cancelRefetch: false }),
    [turns, task?.status, task?.rounds],
  );
  return messages;
}
