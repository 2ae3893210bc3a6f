import { Button, Code, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CirclePause, CircleX, ShieldQuestion } from "lucide-react";

import { t } from "@/i18n";
import { Fold } from "@/ui/Fold";
import { Verbatim } from "@/ui/Verbatim";

import type { ToolCall } from "../events/progress";

export type Decide = (callId: string, approve: boolean) => Promise<unknown>;

export function ToolCard({ call, decide }: { call: ToolCall; decide?: Decide }) {
  if (call.state === "asking" && decide) return <Approval call={call} decide={decide} />;
  const latest = call.state === "running" ? call.log.at(-1) : undefined;
  return (
    <Fold
      icon={<StateIcon state={call.state} />}
      label={call.name}
      note={latest ?? gist(call.args)}
    >
      <Stack gap="xs">
        <Verbatim label={t("Arguments")} text={written(call.args)} />
        {call.log.length > 0 && (
          <Verbatim label={t("Log")} text={call.log.map((entry) => entry.trimEnd()).join("\n")} />
        )}
        {call.output !== undefined && (
          <Verbatim label={call.state === "failed" ? t("Error") : t("Result")} text={call.output} />
        )}
      </Stack>
    </Fold>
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
        <Verbatim text={written(call.args)} />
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

function written(args: unknown): string {
  return typeof args === "string" ? args : JSON.stringify(args, null, 2);
}

/** The first argument that is text, which is usually the query or the path. */
function gist(args: unknown): string | undefined {
  if (typeof args !== "object" || args === null) return undefined;
  return Object.values(args).find((value): value is string => typeof value === "string");
}
