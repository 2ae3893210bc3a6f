import { Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useLocation, useSearchParams } from "wouter";

import { refresh } from "@/api/cache";
import { collectionsQuery } from "@/api/collections";
import {
  changeConversation,
  CONVERSATIONS,
  createConversation,
  sendMessage,
  type Attachments,
} from "@/api/conversations";
import { useIdempotencyKey } from "@/api/idempotency";
import { t } from "@/i18n";

import { AttachmentControls } from "./attachments/AttachmentControls";
import { BudgetWarning } from "./BudgetWarning";
import classes from "./Chat.module.css";
import { Composer, type Outgoing } from "./composer/Composer";
import { ModelBadge } from "./ModelBadge";
import { Suggestions } from "./Suggestions";

export function NewChatScreen() {
  const [search] = useSearchParams();
  const [attachments, setAttachments] = useState<Attachments>({
    collections: search.getAll("collection"),
    pins: [],
    retrieval_mode: null,
  });
  const collections = useQuery(collectionsQuery);
  const start = useStart(attachments);
  useDocumentTitle("Stepwell");

  return (
    <Stack h="100%" gap={0} style={{ overflowY: "auto" }}>
      <div className={classes.header}>
        <ModelBadge />
      </div>
      <Stack className={classes.column} gap="lg" pt="min(18vh, 14vw)" pb="xl">
        <Stack gap={4} ta="center">
          <Title order={1} fz={28} lts="-0.02em">
            {t("What would you like to know?")}
          </Title>
          <Text c="dimmed" size="sm">
            {t("Attach a collection, and answers cite the passages they come from.")}
          </Text>
        </Stack>
        <div>
          <BudgetWarning />
          <Composer draft="new" onSend={start}>
            <AttachmentControls value={attachments} onChange={setAttachments} />
          </Composer>
        </div>
        {collections.data && (
          <Suggestions
            collections={collections.data}
            attached={attachments.collections}
            onAttach={(id) => setAttachments({ ...attachments, collections: [id] })}
            onAsk={(content) => start({ content, images: [] })}
          />
        )}
      </Stack>
    </Stack>
  );
}

/** Makes the conversation with its first message. A second try uses the one that the first made. */
function useStart(attachments: Attachments) {
  const [, navigate] = useLocation();
  const made = useRef<string>(undefined);
  const idempotency = useIdempotencyKey();
  return async (message: Outgoing) => {
    const { id } = await (made.current
      ? changeConversation(made.current, attachments)
      : createConversation(attachments));
    made.current = id;
    await sendMessage(id, message, idempotency.keyFor(message));
    void refresh(CONVERSATIONS);
    navigate(`/c/${id}`);
  };
}
