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

import { byPeriod } from "./periods";
import classes from "./Sidebar.module.css";

/** For conversations that others share, or that a schedule starts. */
const POLL_MS = 60_000;

export function ConversationList() {
  const list = useInfiniteQuery({ ...conversationList, refetchInterval: POLL_MS });
  return (
    <Box component="section" aria-label={t("Conversations")}>
      <Loaded query={list}>
        {(conversations) =>
          conversations.length ? (
            byPeriod(conversations).map(([period, members]) => (
              <div key={period} role="group" aria-label={period}>
                <Text size="xs" fw={500} c="dimmed" px={10} pt="md" pb={6}>
                  {period}
                </Text>
                {members.map((each) => (
                  <Row key={each.id} conversation={each} />
                ))}
              </div>
            ))
          ) : (
            <Text size="xs" c="dimmed" px={10} pt="md">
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
