import { Anchor, Group, Table, Text } from "@mantine/core";
import { RotateCw, Trash2 } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";

import type { Document } from "@/api/types";
import { summaryOf } from "@/documents/summary";
import { useDocumentActions } from "@/documents/useDocumentActions";
import { t } from "@/i18n";
import { IconButton } from "@/ui/IconButton";
import { StatusBadge } from "@/ui/StatusBadge";

export const DocumentRow = memo(function DocumentRow({
  document,
  writable,
}: {
  document: Document;
  writable: boolean;
}) {
  const { id, path, status, error } = document;
  const { retrying, askToDelete } = useDocumentActions(document);
  return (
    <Table.Tr>
      <Table.Td w="100%" maw={0}>
        <Anchor component={Link} href={`/documents/${id}`} size="sm" c="inherit" fw={500}>
          {path}
        </Anchor>
        <Text size="xs" c={error ? "var(--mantine-color-error)" : "dimmed"}>
          {error ?? summaryOf(document)}
        </Text>
      </Table.Td>
      <Table.Td>
        <StatusBadge status={status} />
      </Table.Td>
      <Table.Td px={0}>
        {writable && (
          <Group gap={0} wrap="nowrap" justify="flex-end">
            {status === "failed" && (
              <IconButton
                icon={RotateCw}
                label={t("Retry")}
                loading={retrying.isPending}
                onClick={() => retrying.mutate()}
              />
            )}
            <IconButton icon={Trash2} label={t("Delete")} onClick={askToDelete} />
          </Group>
        )}
      </Table.Td>
    </Table.Tr>
  );
});
