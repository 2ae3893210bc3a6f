import { Box, Group, Text } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useStickToBottom } from "use-stick-to-bottom";

import { refresh } from "@/api/cache";
import { conversationList, messageList, sendMessage } from "@/api/conversations";
import { useIdempotencyKey } from "@/api/idempotency";
import { stopTask } from "@/api/tasks";
import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { AttachmentControls } from "./attachments/AttachmentControls";
import { useAttachments } from "./attachments/useAttachments";
import { BudgetWarning } from "./BudgetWarning";
import classes from "./Chat.module.css";
import { Composer, type Outgoing } from "./composer/Composer";
import { ConversationMenu } from "./ConversationMenu";
import { isActive } from "./events/progress";
import { ModelBadge } from "./ModelBadge";
import { Transcript } from "./Transcript";

const SHARED_POLL_MS = 4_000;

export function Chat({ conversation }: { conversation: Conversation }) {
  const { id, members, owner_id } = conversation;
  const me = useMe();
  const list = messageList(id);
  const messages = useInfiniteQuery({
    ...list,
    staleTime: 0,
    refetchInterval: members.length ? SHARED_POLL_MS : false,
  });
  const attachments = useAttachments(conversation);
  const idempotency = useIdempotencyKey();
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
    await attachments.saved();
    await sendMessage(id, message, idempotency.keyFor(message));
    idempotency.settle();
    void refresh(conversationList.queryKey, list.queryKey);
    void scrollToBottom("instant");
  }

  return (
    <div className={classes.chat}>
      <Header conversation={conversation} owned={owned} />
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
        <Composer
          draft={id}
          onSend={send}
          onStop={running && (() => stopping.mutate(running.task_id))}
        >
          <AttachmentControls
            value={attachments.value}
            onChange={owned ? attachments.change : undefined}
          />
        </Composer>
      </Box>
    </div>
  );
}

function Header({ conversation, owned }: { conversation: Conversation; owned: boolean }) {
  const title = conversation.title || t("Untitled");
  useDocumentTitle(`${title} · Stepwell`);
  return (
    <div className={classes.header}>
      <ModelBadge />
      <Group gap="xs" wrap="nowrap" flex={1} miw={80} justify="flex-end">
        <Text component="h1" size="sm" c="dimmed" truncate>
          {title}
        </Text>
        {owned && <ConversationMenu conversation={conversation} />}
      </Group>
    </div>
  );
}
