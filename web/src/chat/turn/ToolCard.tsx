import { Box, Button, Code, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CirclePause, CircleX, FileSymlink, ShieldQuestion } from "lucide-react";

import { t } from "@/i18n";
import { useOpenPane } from "@/shell/panes";
import { Fold } from "@/ui/Fold";
import { IconButton } from "@/ui/IconButton";
import { Verbatim } from "@/ui/Verbatim";

import type { ToolCall } from "../events/progress";

export type Decide = (callId: string, approve: boolean) => Promise<unknown>;

/** Tools that leave a file at their `path`. */
const WRITERS = ["write_file", "edit_file", "run_notebook"];
const LIVE_LINES = 8;

export function ToolCard({ call, decide }: { call: ToolCall; decide?: Decide }) {
  const openPane = useOpenPane();
  if (call.state === "asking" && decide) return <Approval call={call} decide={decide} />;
  const log = logOf(call);
  const path = call.state === "succeeded" && WRITERS.includes(call.name) && textIn(call.args).path;
  return (
    <div>
      <Group gap={4} wrap="nowrap" align="flex-start">
        <Box miw={0} flex={1}>
          <Fold
            icon={<StateIcon state={call.state} />}
            label={call.name}
            note={Object.values(textIn(call.args))[0]}
          >
            <Stack gap="xs">
              <Arguments args={call.args} />
              {log && <Verbatim label={t("Log")} text={log} />}
              {call.output !== undefined && (
                <Verbatim
                  label={call.state === "failed" ? t("Error") : t("Result")}
                  text={call.output}
                />
              )}
            </Stack>
          </Fold>
        </Box>
        {path && (
          <IconButton
            icon={FileSymlink}
            label={t("Open {{name}}", { name: path })}
            onClick={() => openPane("files", path)}
          />
        )}
      </Group>
      {call.state === "running" && log && (
        <Box pl="lg" pb={4}>
          <Verbatim text={log.split("\n").slice(-LIVE_LINES).join("\n")} />
        </Box>
      )}
    </div>
  );
}

/** Text of several lines, such as a script, is shown as it will be used and not as JSON. */
function Arguments({ args }: { args: unknown }) {
  if (typeof args !== "object" || args === null) return <Verbatim text={String(args)} />;
  const long = Object.entries(textIn(args)).filter(([, text]) => text.includes("\n"));
  const rest = Object.entries(args).filter(([name]) => !long.some(([other]) => other === name));
  return (
    <>
      {rest.length > 0 && (
        <Verbatim label={t("Arguments")} text={JSON.stringify(Object.fromEntries(rest), null, 2)} />
      )}
      {long.map(([name, text]) => (
        <Verbatim key={name} label={name} text={text} />
      ))}
    </>
  );
}

function Approval({ call, decide }: { call: ToolCall; decide: Decide }) {
  const deciding = useMutation({ mutationFn: (approve: boolean) => decide(call.id, approve) });
  const chosen = deciding.isPending || deciding.isSuccess ? deciding.variables : undefined;
  return (
    <Paper withBorder p="md" my={4} role="group" aria-label={t("Approval needed")}>
      <Stack gap="sm">
        <Group gap="xs">
          <ShieldQuestion />
          <Text size="sm" fw={600}>
            {t("Approval needed")}
          </Text>
          <Code>{call.name}</Code>
        </Group>
        {call.reason && <Text size="sm">{call.reason}</Text>}
        <Arguments args={call.args} />
        <Group gap="xs">
          <Button
            size="xs"
            loading={chosen === true}
            disabled={chosen === false}
            onClick={() => deciding.mutate(true)}
          >
            {t("Approve")}
          </Button>
          <Button
            size="xs"
            variant="default"
            loading={chosen === false}
            disabled={chosen === true}
            onClick={() => deciding.mutate(false)}
          >
            {t("Deny")}
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}

function StateIcon({ state }: { state: ToolCall["state"] }) {
  switch (state) {
    case "running":
      return <Loader size={14} m={1} role="img" aria-label={t("Running")} />;
    case "succeeded":
      return (
        <CircleCheck role="img" aria-label={t("Completed")} color="var(--mantine-color-anchor)" />
      );
    case "failed":
      return <CircleX role="img" aria-label={t("Failed")} color="var(--mantine-color-error)" />;
    case "asking":
      return <ShieldQuestion role="img" aria-label={t("Approval needed")} />;
    case "interrupted":
      return <CirclePause role="img" aria-label={t("Stopped")} />;
  }
}

/** A program's output comes in pieces of any size. Other tools log a line at a time. */
function logOf({ name, log }: ToolCall): string {
  const printed = name === "exec" || name === "run_notebook";
  return (printed ? log.join("") : log.map((entry) => entry.trimEnd()).join("\n")).trimEnd();
}

/** The arguments that are text. The first is usually the query, the command or the path. */
function textIn(args: unknown): Record<string, string> {
  if (typeof args !== "object" || args === null) return {};
  return Object.fromEntries(Object.entries(args).filter(([, value]) => typeof value === "string"));
}
