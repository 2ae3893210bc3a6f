import { Button, Group, Table, Text } from "@mantine/core";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";

import { FILES, purgeFile, restoreFile, trashList, type Folder } from "@/api/files";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes, formatTime } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { askFirst } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

export function Trash({ folder }: { folder: Folder }) {
  const trash = useInfiniteQuery({ ...trashList(folder), staleTime: 0 });
  return (
    <>
      <Loaded query={trash}>
        {(files) =>
          files.length ? (
            <DataTable minWidth={0} headings={[t("Name"), t("Kept until"), ""]}>
              {files.map((file) => (
                <Row key={file.id} folder={folder} file={file} />
              ))}
            </DataTable>
          ) : (
            <Empty
              icon={Trash2}
              title={t("Nothing was deleted")}
              hint={t("Deleted files can be restored for 30 days.")}
            />
          )
        }
      </Loaded>
      <ShowMore query={trash} />
    </>
  );
}

function Row({ folder, file }: { folder: Folder; file: Schemas["DeletedFile"] }) {
  const acting = useMutation({
    mutationFn: (act: typeof restoreFile | typeof purgeFile): Promise<unknown> =>
      act(folder, file.id),
    meta: { refreshes: [FILES] },
  });
  const askToPurge = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name: file.path }),
      consequence: t("All its versions are deleted. This can't be undone."),
      action: t("Delete for good"),
      onConfirm: () => acting.mutate(purgeFile),
    });
  return (
    <Table.Tr>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        {file.path}
        <Text size="xs" c="dimmed">
          {formatBytes(file.size)}
        </Text>
      </Table.Td>
      <Table.Td c="dimmed">{formatTime(file.purge_at)}</Table.Td>
      <Table.Td>
        <Group gap={4} wrap="nowrap" justify="flex-end">
          <Button
            size="xs"
            variant="default"
            loading={acting.isPending}
            onClick={() => acting.mutate(restoreFile)}
          >
            {t("Restore")}
          </Button>
          <IconButton icon={Trash2} label={t("Delete for good")} onClick={askToPurge} />
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
