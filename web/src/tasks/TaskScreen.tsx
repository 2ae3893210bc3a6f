import { Button, Group, Paper, SimpleGrid, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { resumeTask, stopTask, taskQuery } from "@/api/tasks";
import type { Schemas } from "@/api/types";
import { isActive } from "@/chat/events/progress";
import { t } from "@/i18n";
import { formatDuration, formatTime } from "@/i18n/format";
import { BackLink } from "@/ui/BackLink";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";

import { Checkpoints } from "./Checkpoints";
import { Spending } from "./Spending";

type Task = Schemas["TaskView"];

export default function TaskScreen({ id }: { id: string }) {
  const task = useQuery({
    ...taskQuery(id),
    refetchInterval: ({ state }) => (state.data && isActive(state.data.status) ? 1_500 : false),
  });
  return (
    <Page
      title={t("Task")}
      description={task.data && formatTime(task.data.created_at)}
      trail={<BackLink href="/tasks" label={t("Tasks")} />}
      actions={task.data && <Actions task={task.data} />}
    >
      <Loaded query={task}>
        {(loaded) => (
          <>
            <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm">
              <Fact name={t("Status")}>
                <StatusBadge status={loaded.status} />
              </Fact>
              <Fact name={t("Rounds")}>{loaded.rounds}</Fact>
              <Fact name={t("Time")}>
                {loaded.ended_at
                  ? formatDuration(Date.parse(loaded.ended_at) - Date.parse(loaded.created_at))
                  : "–"}
              </Fact>
              <Fact name={t("Usage")}>
                <Spending usage={loaded.usage} />
              </Fact>
            </SimpleGrid>
            {loaded.error && <Failure error={{ message: loaded.error }} />}
            <Checkpoints task={loaded} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ task }: { task: Task }) {
  const resumable = task.status === "stopped" || task.status === "failed";
  const steering = useMutation({
    mutationFn: () => (resumable ? resumeTask : stopTask)(task.id),
    meta: { refreshes: [["tasks"]] },
  });
  return (
    <>
      {task.status !== "completed" && (
        <Button variant="default" loading={steering.isPending} onClick={() => steering.mutate()}>
          {resumable ? t("Resume") : t("Stop")}
        </Button>
      )}
      <Button component={Link} href={`/c/${task.conversation_id}`}>
        {t("Open the conversation")}
      </Button>
    </>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <Paper withBorder p="sm">
      <Text size="xs" c="dimmed">
        {name}
      </Text>
      <Group mih={28} fz="sm" fw={500}>
        {children}
      </Group>
    </Paper>
  );
}
