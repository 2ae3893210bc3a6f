import { Box, Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { MessageCircleOff } from "lucide-react";
import { Link } from "wouter";

import { conversationQuery } from "@/api/conversations";
import { hasStatus } from "@/api/problem";
import { t } from "@/i18n";
import { OpenPane } from "@/shell/panes";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";

import { Chat } from "./Chat";
import { Beside } from "./pane/Beside";
import { usePanes } from "./pane/usePanes";
import { OpenSource } from "./turn/SourceLink";

export default function ConversationScreen({ id }: { id: string }) {
  const conversation = useQuery(conversationQuery(id));
  const panes = usePanes();
  if (hasStatus(conversation.error, 404)) {
    return (
      <Empty
        icon={MessageCircleOff}
        title={t("There is no such conversation")}
        hint={t("It was deleted, or isn't shared with you.")}
      >
        <Button component={Link} href="/">
          {t("New chat")}
        </Button>
      </Empty>
    );
  }
  if (!conversation.data) {
    return (
      <Box p="xl">
        <Loaded query={conversation}>{() => null}</Loaded>
      </Box>
    );
  }
  const unfold = () => panes.show(panes.current ?? "files");
  return (
    <OpenPane value={panes.show}>
      <OpenSource value={panes.showSource}>
        <Beside conversation={conversation.data} panes={panes}>
          <Chat conversation={conversation.data} onUnfold={panes.open ? undefined : unfold} />
        </Beside>
      </OpenSource>
    </OpenPane>
  );
}
