import { Code, Group, Stack, Text, Title } from "@mantine/core";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";

import { api, body } from "@/api/client";
import { messageList } from "@/api/conversations";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatDuration } from "@/i18n/format";
import type { PaneProps } from "@/shell/features";
import { Spending } from "@/tasks/Spending";
import { CopyIcon } from "@/ui/CopyIcon";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, Loading } from "@/ui/Loaded";
import { StatusBadge } from "@/ui/StatusBadge";

import { Evidence } from "./Evidence";
import { ModelUsage } from "./ModelUsage";
import { lengthOf } from "./spans";
import { Waterfall } from "./Waterfall";

const Intent = lazy(() => import("@/catalog/Intent"));
const TaskScores = lazy(() => import("@/evaluation/TaskScores"));

/** With no subject, it follows the conversation's latest turn. */
export default function Inspector({ conversation, subject }: PaneProps) {
  const messages = useInfiniteQuery(messageList(conversation.id));
  return (
    <Loaded query={messages}>
      {(all) => {
        const turn = all.find((message) => !subject || message.task_id === subject) ?? all[0];
        return turn ? (
          <Inspection key={turn.task_id} taskId={turn.task_id} status={turn.status} />
        ) : (
          <Empty
            icon={ScanSearch}
            title={t("Nothing to inspect yet")}
            hint={t("Send a message to see each step of its answer here.")}
          />
        );
      }}
    </Loaded>
  );
}

function Inspection({ taskId, status }: { taskId: string; status: string }) {
  const query = useQuery({
    queryKey: ["tasks", taskId, "trace", status],
    queryFn: () =>
      body(api.GET("/api/tasks/{task_id}/trace", { params: { path: { task_id: taskId } } })),
    placeholderData: (previous) => previous,
    refetchInterval: ({ state }) =>
      state.data?.status === "queued" || state.data?.status === "running" ? 2000 : false,
  });
  return (
    <Stack p="md" gap="lg">
      <Loaded query={query}>{(trace) => <Findings trace={trace} />}</Loaded>
    </Stack>
  );
}

function Findings({ trace }: { trace: Schemas["Trace"] }) {
  const root = trace.spans[0]!;
  const calls = trace.spans.flatMap((span) => span.usage ?? []);
  return (
    <>
      <Stack gap={6}>
        <Text size="sm" fw={600} lineClamp={2} style={{ overflowWrap: "anywhere" }}>
          {root.input}
        </Text>
        <Group gap="xs">
          <StatusBadge status={trace.status} />
          <Text size="xs" c="dimmed">
            {formatDuration(lengthOf(root))} · <Spending usage={trace.usage} /> ·{" "}
            {t("Policy {{version}}", { version: trace.policy_version })}
          </Text>
        </Group>
        {root.error && <Failure error={new Error(root.error)} />}
      </Stack>
      {trace.intent && (
        <Part title={t("Intent")}>
          <Intent intent={trace.intent} />
        </Part>
      )}
      <Part title={t("Timeline")}>
        <Waterfall spans={trace.spans} />
      </Part>
      {trace.sources.length > 0 && (
        <Part title={t("Evidence")}>
          <Evidence sources={trace.sources} />
        </Part>
      )}
      {calls.length > 0 && (
        <Part title={t("Usage")}>
          <ModelUsage calls={calls} />
        </Part>
      )}
      {(trace.status === "completed" || trace.status === "failed") && (
        <Part title={t("Scores")}>
          <TaskScores taskId={trace.task_id} />
        </Part>
      )}
      <Part title={t("Trace id")}>
        <Group gap={4} wrap="nowrap">
          <Code style={{ overflowWrap: "anywhere" }}>{trace.trace_id}</Code>
          <CopyIcon text={trace.trace_id} label={t("Copy the trace id")} />
        </Group>
      </Part>
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="section" aria-label={title} gap={6}>
      <Title order={3}>{title}</Title>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </Stack>
  );
}
