import { Box, Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { Link, useRoute } from "wouter";

import { conversationList } from "@/api/conversations";
import type { Conversation } from "@/api/types";
import { ConversationMenu } from "@/chat/ConversationMenu";
import { t } from "@/i18n";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import classes from "./Sidebar.module.css";

export function ConversationList() {
  const list = useInfiniteQuery(conversationList);
  return (
    <Box mt="md">
      <Text size="xs" fw={500} c="dimmed" px={10} pb={6}>
        {t("Conversations")}
      </Text>
      <Loaded query={list}>
        {(conversations) =>
          conversations.length ? (
            conversations.map((each) => <Row key={each.id} conversation={each} />)
          ) : (
            <Text size="xs" c="dimmed" px={10}>
              {t("Ask a question, and it will be kept here.")}
            </Text>
          )
        }
      </Loaded>
      <ShowMore query={list} />
    </Box>
  );
}

function Row({ conversation }: { conversation: Conversation }) {
  const href = `/c/${conversation.id}`;
  const [open] = useRoute(href);
  return (
    <div className={classes.row}>
      <Link href={href} aria-current={open ? "page" : undefined}>
        {conversation.members.length > 0 && <Users role="img" aria-label={t("Shared")} />}
        <span>{conversation.title || t("Untitled")}</span>
      </Link>
      <ConversationMenu conversation={conversation} />
    </div>
  );
}
