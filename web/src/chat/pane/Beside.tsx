import { Drawer } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { lazy, Suspense, type ReactNode } from "react";

import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { Split } from "@/ui/Split";

import type { Panes } from "./usePanes";

const SidePane = lazy(() => import("./SidePane"));

interface Props {
  conversation: Conversation;
  panes: Panes;
  children: ReactNode;
}

/** Puts the panes beside the chat where there is room, and over it where there isn't. */
export function Beside({ conversation, panes, children }: Props) {
  const roomy = useMediaQuery("(min-width: 62em)", true, { getInitialValueInEffect: false });
  const pane = panes.current && (
    <Suspense>
      <SidePane conversation={conversation} panes={panes} />
    </Suspense>
  );
  return (
    <>
      <Split
        name="chat"
        share={48}
        first={children}
        second={roomy && pane}
        only={roomy && panes.open ? undefined : "first"}
      />
      {!roomy && (
        <Drawer.Root
          opened={panes.open}
          onClose={panes.fold}
          position="right"
          size="xl"
          padding={0}
          zIndex={150}
        >
          <Drawer.Overlay />
          <Drawer.Content aria-label={t("Side panel")}>
            <Drawer.Body h="100%">{pane}</Drawer.Body>
          </Drawer.Content>
        </Drawer.Root>
      )}
    </>
  );
}
