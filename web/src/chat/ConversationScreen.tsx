import { Box, Button } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { MessageCircleOff } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";

import { conversationQuery } from "@/api/conversations";
import { hasStatus } from "@/api/problem";
import type { Citation } from "@/api/types";
import { t } from "@/i18n";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";

import { Chat } from "./Chat";
import classes from "./Chat.module.css";
import { OpenSource } from "./turn/SourceLink";

const PassageDrawer = lazy(() => import("@/documents/PassageDrawer"));
const PassageViewer = lazy(() => import("@/documents/PassageViewer"));

export function ConversationScreen({ id }: { id: string }) {
  const conversation = useQuery(conversationQuery(id));
  const [source, setSource] = useState<Citation>();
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
        <Failure error={conversation.error} retry={conversation.refetch} />
      </Box>
    );
  }
  return (
    <div className={classes.screen}>
      <OpenSource value={setSource}>
        <Chat conversation={conversation.data} />
      </OpenSource>
      {source && <SourcePane source={source} onClose={() => setSource(undefined)} />}
    </div>
  );
}

/** Beside the chat where there is room, and over it where there isn't. */
function SourcePane({ source, onClose }: { source: Citation; onClose: () => void }) {
  const roomy = useMediaQuery("(min-width: 68em)", true, { getInitialValueInEffect: false });
  if (!roomy)
    return (
      <Suspense>
        <PassageDrawer passage={source} onClose={onClose} />
      </Suspense>
    );
  return (
    <aside className={classes.pane} aria-label={t("Source")}>
      <Suspense>
        <PassageViewer passage={source} onClose={onClose} />
      </Suspense>
    </aside>
  );
}
