import { Stack, Text, Timeline } from "@mantine/core";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";

import { checkpointList } from "@/api/tasks";
import type { Schemas } from "@/api/types";
import { isActive } from "@/chat/events/progress";
import { t } from "@/i18n";
import { formatDuration } from "@/i18n/format";
import { Fold } from "@/ui/Fold";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";
import { ShowMore } from "@/ui/ShowMore";
import { Verbatim } from "@/ui/Verbatim";

type Checkpoint = Schemas["Checkpoint"];
type Step = Checkpoint["step"];

export function Checkpoints({ task }: { task: Schemas["TaskView"] }) {
  const list = checkpointList(task.id);
  const checkpoints = useInfiniteQuery({
    ...list,
    queryKey: [...list.queryKey, task.status],
    placeholderData: keepPreviousData,
    refetchInterval: isActive(task.status) ? 1_500 : false,
  });
  return (
    <Section
      title={t("Checkpoints")}
      description={t("A recorded step never runs again. A resumed task goes on from the last one.")}
    >
      <Loaded query={checkpoints}>
        {(loaded) => <Steps checkpoints={loaded} began={task.created_at} />}
      </Loaded>
      <ShowMore query={checkpoints} />
    </Section>
  );
}

function Steps({ checkpoints, began }: { checkpoints: Checkpoint[]; began: string }) {
  if (!checkpoints.length)
    return (
      <Text size="sm" c="dimmed">
        {t("Nothing is recorded yet.")}
      </Text>
    );
  const calls = checkpoints.flatMap(({ step }) =>
    step.kind === "replied" ? step.message.calls : [],
  );
  const toolOf = (callId: string) => calls.find(({ id }) => id === callId)?.name ?? callId;
  return (
    <Timeline active={checkpoints.length} bulletSize={12} lineWidth={2}>
      {checkpoints.map(({ number, step, created_at }) => (
        <Timeline.Item key={number} fz="sm" title={titleOf(step, toolOf)}>
          <Text size="xs" c="dimmed" mb={4}>
            +{formatDuration(Date.parse(created_at) - Date.parse(began))}
          </Text>
          <Content step={step} />
        </Timeline.Item>
      ))}
    </Timeline>
  );
}

function titleOf(step: Step, toolOf: (callId: string) => string): string {
  switch (step.kind) {
    case "prepared":
      return t("Prepared: {{name}}", { name: step.name });
    case "replied":
      return t("Round {{round}}", { round: step.round });
    case "interrupted":
      return t("Round {{round}} was interrupted", { round: step.round });
    case "call_begun":
      return t("{{name}} began", { name: toolOf(step.call_id) });
    case "call_ended": {
      const name = toolOf(step.result.call_id);
      return step.result.ok ? t("{{name}} finished", { name }) : t("{{name}} failed", { name });
    }
  }
}

function Content({ step }: { step: Step }) {
  switch (step.kind) {
    case "prepared":
    case "interrupted":
      return <Folded label={t("Text")} text={step.text} />;
    case "replied":
      return (
        <Stack gap={0}>
          <Folded label={t("Reasoning")} text={step.message.reasoning} />
          <Folded label={t("Text")} text={step.message.content} />
          {step.message.calls.map((call) => (
            <Folded key={call.id} label={call.name} text={call.arguments || "{}"} />
          ))}
        </Stack>
      );
    case "call_ended":
      return <Folded label={t("Result")} text={step.result.content} />;
    case "call_begun":
      return null;
  }
}

function Folded({ label, text }: { label: string; text: string }) {
  if (!text) return null;
  return (
    <Fold label={label} note={text.slice(0, 200)}>
      <Verbatim text={text} />
    </Fold>
  );
}
