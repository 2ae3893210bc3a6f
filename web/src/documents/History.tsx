import { Anchor, Badge, Table, Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { revisionList } from "@/api/documents";
import { useUserName } from "@/api/instance";
import type { Document, Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes, formatDuration, formatTime } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";
import { StatusBadge } from "@/ui/StatusBadge";

export function History({ document }: { document: Document }) {
  const revisions = useInfiniteQuery(revisionList(document));
  return (
    <>
      <Loaded query={revisions}>
        {(loaded) => (
          <DataTable
            minWidth={720}
            headings={[
              t("Revision"),
              t("Status"),
              t("Parser"),
              t("Pages"),
              t("Chunks"),
              t("Time"),
              t("Size"),
            ]}
          >
            {loaded.map((revision) => (
              <Row key={revision.id} documentId={document.id} revision={revision} />
            ))}
          </DataTable>
        )}
      </Loaded>
      <ShowMore query={revisions} />
    </>
  );
}

function Row({ documentId, revision }: { documentId: string; revision: Schemas["RevisionView"] }) {
  const author = useUserName(revision.author_id);
  const name = t("Revision {{n}}", { n: revision.number });
  return (
    <Table.Tr>
      <Table.Td fw={500}>
        {revision.chunks === null ? (
          name
        ) : (
          <Anchor
            component={Link}
            href={`/documents/${documentId}/text?revision=${revision.id}`}
            inherit
          >
            {name}
          </Anchor>
        )}
        {revision.current && (
          <Badge ml="xs" color="gray">
            {t("Current")}
          </Badge>
        )}
        <Text size="xs" c="dimmed">
          {author} · {formatTime(revision.created_at)}
        </Text>
      </Table.Td>
      <Table.Td maw={280}>
        <StatusBadge status={revision.status} />
        <Text size="xs" c="var(--mantine-color-error)">
          {revision.error}
        </Text>
      </Table.Td>
      <Table.Td>{revision.parser ?? "–"}</Table.Td>
      <Table.Td>{revision.pages ?? "–"}</Table.Td>
      <Table.Td>{revision.chunks ?? "–"}</Table.Td>
      <Table.Td>
        {revision.seconds === null ? "–" : formatDuration(revision.seconds * 1000)}
      </Table.Td>
      <Table.Td>{formatBytes(revision.size)}</Table.Td>
    </Table.Tr>
  );
}
