import { Anchor, Button, Table } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { ClipboardCheck } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { useMe } from "@/session/me";
import { DataTable } from "@/ui/DataTable";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { runList, type Run } from "../api";
import { formatScore } from "../names";
import { Verdict } from "./Verdict";

export function Reports() {
  const runs = useInfiniteQuery({ ...runList, staleTime: 0, refetchInterval: 5_000 });
  const isAdmin = useMe().role === "admin";
  const headings = [
    t("Gold set"),
    t("Verdict"),
    t("Score"),
    t("Pass rate"),
    t("Expert"),
    t("Started"),
  ];
  return (
    <>
      <Loaded query={runs}>
        {(loaded) =>
          loaded.length ? (
            <DataTable minWidth={700} headings={headings}>
              {loaded.map((run) => (
                <Row key={run.id} run={run} />
              ))}
            </DataTable>
          ) : (
            <Empty
              icon={ClipboardCheck}
              title={t("No reports yet")}
              hint={t(
                "Run a gold set with “stepwell eval FILE”, and its report will be kept here.",
              )}
            >
              {isAdmin && (
                <Button component={Link} href="/evaluation/gold">
                  {t("Run a gold set")}
                </Button>
              )}
            </Empty>
          )
        }
      </Loaded>
      <ShowMore query={runs} />
    </>
  );
}

function Row({ run }: { run: Run }) {
  return (
    <Table.Tr style={{ whiteSpace: "nowrap" }}>
      <Table.Td w="100%" maw={0}>
        <Anchor
          component={Link}
          href={`/evaluation/reports/${run.id}`}
          size="sm"
          fw={500}
          display="block"
          truncate
        >
          {run.name}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <Verdict run={run} />
      </Table.Td>
      <Table.Td>{formatScore(run.report?.score)}</Table.Td>
      <Table.Td>{formatScore(run.report?.pass_rate)}</Table.Td>
      <Table.Td c="dimmed">{run.expert}</Table.Td>
      <Table.Td c="dimmed">{formatTime(run.created_at)}</Table.Td>
    </Table.Tr>
  );
}
