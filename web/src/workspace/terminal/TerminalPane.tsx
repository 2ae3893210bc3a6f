import { Anchor, Box, Group, Loader, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Eraser, Power, SquareTerminal } from "lucide-react";
import { memo } from "react";
import { useStickToBottom } from "use-stick-to-bottom";

import { t } from "@/i18n";
import type { PaneProps } from "@/shell/features";
import { useOpenPane } from "@/shell/panes";
import { askFirst } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";

import { Outputs, Remarks } from "../output/Outputs";
import { closeSandbox, sandboxQuery } from "../sandbox";
import classes from "../Workspace.module.css";
import { Prompt } from "./Prompt";
import { useCommands, type Run } from "./useCommands";

const MOST_LINKS = 12;

export default function TerminalPane({ conversation: { id, can_write } }: PaneProps) {
  return (
    <Loaded query={useQuery(sandboxQuery(id))}>
      {({ available, reason }) =>
        available && can_write ? (
          <Terminal conversationId={id} />
        ) : (
          <Empty
            icon={SquareTerminal}
            title={t("Commands can't run here")}
            hint={reason ?? t("You can read this conversation, but not write in it.")}
          />
        )
      }
    </Loaded>
  );
}

function Terminal({ conversationId }: { conversationId: string }) {
  const commands = useCommands(conversationId);
  const { runs, running } = commands;
  const { scrollRef, contentRef, scrollToBottom } = useStickToBottom({
    initial: "instant",
    resize: "instant",
  });
  const closing = useMutation({
    mutationFn: () => closeSandbox(conversationId),
    meta: { success: t("The next command starts in a fresh sandbox.") },
  });
  const askToClose = () =>
    askFirst({
      title: t("Reset the sandbox?"),
      consequence: t("Whatever runs in it ends, and notebooks lose their variables. Files stay."),
      action: t("Reset"),
      onConfirm: closing.mutate,
    });

  return (
    <div className={classes.column}>
      <Box
        ref={scrollRef}
        className={classes.body}
        tabIndex={0}
        role="log"
        aria-label={t("Output")}
      >
        <Stack ref={contentRef} p="md" gap="md">
          {runs.map((run, index) => (
            <Transcript key={index} run={run} />
          ))}
          {!runs.length && (
            <Empty
              icon={SquareTerminal}
              title={t("Run a command on this conversation's files")}
              hint={t(
                "Each starts in their folder, in the agent's own sandbox. It has Python and no network.",
              )}
            />
          )}
        </Stack>
      </Box>
      <div className={classes.bar} data-below>
        <Prompt
          history={runs.map(({ command }) => command)}
          onInterrupt={running && commands.interrupt}
          onRun={(command) => {
            commands.run(command);
            void scrollToBottom();
          }}
        />
        {!running && runs.length > 0 && (
          <IconButton icon={Eraser} label={t("Clear the output")} onClick={commands.clear} />
        )}
        <IconButton icon={Power} label={t("Reset the sandbox")} onClick={askToClose} />
      </div>
    </div>
  );
}

const Transcript = memo(function Transcript({
  run: { command, outputs, ending, failure },
}: {
  run: Run;
}) {
  const openPane = useOpenPane();
  const saved = ending?.saved ?? [];
  return (
    <Stack gap={2}>
      <Text size="0.8rem" lh={1.5} ff="monospace" fw={600} style={{ whiteSpace: "pre-wrap" }}>
        $ {command}
      </Text>
      <Outputs outputs={outputs} />
      {!ending && !failure && (
        <Loader type="dots" size={20} role="status" aria-label={t("Running")} />
      )}
      {!!ending?.exit_code && (
        <Text size="xs" c="var(--mantine-color-error)">
          {t("Exit code {{code}}", { code: ending.exit_code })}
        </Text>
      )}
      {ending && <Remarks ending={ending} />}
      {saved.length > 0 && (
        <Group gap="0 0.6rem" fz="xs" c="dimmed">
          {t("Saved {{count}} files:", { count: saved.length })}
          {saved.slice(0, MOST_LINKS).map((path) => (
            <Anchor key={path} component="button" inherit onClick={() => openPane("files", path)}>
              {path}
            </Anchor>
          ))}
          {saved.length > MOST_LINKS && "…"}
        </Group>
      )}
      {failure && <Failure error={{ message: failure }} />}
    </Stack>
  );
});
