import { Box, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useStickToBottom } from "use-stick-to-bottom";

import { queryClient, refresh } from "@/api/cache";
import { CONVERSATIONS, messageList } from "@/api/conversations";
import { stopTask } from "@/api/tasks";
import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { BudgetWarning } from "./BudgetWarning";
import classes from "./Chat.module.css";
import { Composer } from "./composer/Composer";
import { isActive } from "./events/progress";
import { Header } from "./Header";
import { Transcript } from "./Transcript";
import { useDelivery, type Outgoing } from "./useDelivery";
import { useLiveMessages } from "./useLiveMessages";
import { useSetup } from "./useSetup";

export function Chat({
  conversation,
  onUnfold,
}: {
  conversation: Conversation;
  onUnfold?: () => void;
}) {
  const { id, owner_id } = conversation;
  const me = useMe();
  const list = messageList(id);
  const messages = useLiveMessages(conversation);
  const setup = useSetup(conversation);
  const deliver = useDelivery();
  const { scrollRef, contentRef, isAtBottom, scrollToBottom } = useStickToBottom({
    initial: "instant",
    resize: "instant",
  });
  const stopping = useMutation({ mutationFn: stopTask, meta: { refreshes: [list.queryKey] } });

  const owned = owner_id === me.id;
  const running = messages.data?.find(
    ({ status, author_id }) => isActive(status) && (owned || author_id === me.id),
  );

  async function send(message: Outgoing) {
    await setup.saved();
    await deliver(id, message);
    // A refresh reads every page that is loaded, and the reader is back at the newest now.
    queryClient.setQueryData(
      list.queryKey,
      (loaded) =>
        loaded && { pages: loaded.pages.slice(0, 1), pageParams: loaded.pageParams.slice(0, 1) },
    );
    void refresh(CONVERSATIONS, list.queryKey);
    void scrollToBottom("instant");
  }

  return (
    <div className={classes.chat}>
      <Header conversation={conversation} onUnfold={onUnfold} />
      <Box ref={scrollRef} flex={1} pos="relative" style={{ overflow: "auto" }}>
        <Box ref={contentRef} className={classes.column} py="md">
          <ShowMore query={messages} label={t("Show earlier messages")} />
          <Loaded query={messages}>
            {(loaded) => <Transcript conversation={conversation} messages={loaded} />}
          </Loaded>
        </Box>
      </Box>
      <Box className={classes.column} pb="md" pos="relative">
        {!isAtBottom && (
          <IconButton
            icon={ArrowDown}
            label={t("Go to the latest")}
            variant="default"
            radius="xl"
            size={32}
            pos="absolute"
            top={-44}
            left="calc(50% - 16px)"
            onClick={() => void scrollToBottom()}
          />
        )}
        <BudgetWarning />
        {conversation.can_write ? (
          <Composer
            draft={id}
            setup={{ value: setup.value, onChange: owned ? setup.change : undefined }}
            onSend={send}
            onStop={running && (() => stopping.mutate(running.task_id))}
          />
        ) : (
          <Text size="sm" c="dimmed" ta="center">
            {t("You can read this conversation, but not write in it.")}
          </Text>
        )}
      </Box>
    </div>
  );
}
