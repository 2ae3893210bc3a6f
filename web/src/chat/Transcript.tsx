import { Stack } from "@mantine/core";
import { useLayoutEffect, useRef } from "react";

import type { Conversation, Message } from "@/api/types";
import { useMe } from "@/session/me";

import { exchangesOf } from "./exchanges";
import { Turn } from "./turn/Turn";

export function Transcript({
  conversation,
  messages,
}: {
  conversation: Conversation;
  messages: Message[];
}) {
  const me = useMe();
  const exchanges = exchangesOf(messages);
  useKeepPlace(exchanges[0]?.question.id);
  return (
    <Stack gap="lg">
      {exchanges.map(({ question, answer }, index) => (
        <Turn
          key={question.id}
          conversationId={conversation.id}
          question={question}
          answer={answer}
          last={index === exchanges.length - 1}
          mine={
            conversation.can_write && [question.author_id, conversation.owner_id].includes(me.id)
          }
          shared={conversation.members.length > 0}
        />
      ))}
    </Stack>
  );
}

/** When earlier messages arrive above, the reader stays at the one that was first. */
function useKeepPlace(first: string | undefined) {
  const previous = useRef(first);
  useLayoutEffect(() => {
    if (previous.current && previous.current !== first)
      document.getElementById(previous.current)?.scrollIntoView();
    previous.current = first;
  }, [first]);
}
