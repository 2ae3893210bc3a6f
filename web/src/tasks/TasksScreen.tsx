import { Anchor, Button, Table } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { Link } from "wouter";

import { taskList } from "@/api/tasks";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { ShowMore } from "@/ui/ShowMore";
import { StatusBadge } from "@/ui/StatusBadge";

import { Spending } from "./Spending";

export default function TasksScreen() {
  const tasks = useInfiniteQuery({ ...taskList, staleTime: 0, refetchInterval: 5_000 });
  return (
    <Page
      title={t("Tasks")}
      description={t("Each message you send is a task. It goes on when you close the tab.")}
    >
      <Loaded query={tasks}>
        {(loaded) =>
          loaded.length ? (
            <DataTable
              minWidth={720}
              headings={[t("Question"), t("Status"), t("Rounds"), t("Usage"), t("Started")]}
            >
              {loaded.map((task) => (
                <Row key={task.id} task={task} />
              ))}
            </DataTable>
          ) : (
            <Empty
              icon={ListChecks}
              title={t("No tasks yet")}
              hint={t("Ask a question, and it will be kept here.")}
            >
              <Button component={Link} href="/">
                {t("New chat")}
              </Button>
            </Empty>
          )
        }
      </Loaded>
      <ShowMore query={tasks} />
    </Page>
  );
}

function Row({ task }: { task: Schemas["ListedTask"] }) {
  return (
    <Table.Tr style={{ whiteSpace: "nowrap" }}>
      <Table.Td w="100%" maw={0}>
        <Anchor
          component={Link}
          href={`/tasks/${task.id}`}
          size="sm"
          c="inherit"
          fw={500}
          display="block"
          truncate
        >
          {task.question || t("Attached image")}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <StatusBadge status={task.status} />
      </Table.Td>
      <Table.Td>{task.rounds}</Table.Td>
      <Table.Td c="dimmed">
        <Spending usage={task.usage} />
      </Table.Td>
      <Table.Td c="dimmed">{formatTime(task.created_at)}</Table.Td>
    </Table.Tr>
  );
}
