import { ActionIcon, Menu } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, Ellipsis, FolderInput, Rows2, Trash2 } from "lucide-react";

import { deleteFile, FILES, moveFile, type StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { askFirst, openDialog } from "@/ui/dialogs";

import { useHere } from "../place";
import { NewItems } from "./NewItems";
import { PathForm } from "./PathForm";
import { nameOf } from "./paths";
import { useDownload } from "./useDownload";

interface Props {
  entry: StoredFile;
  onOpen: (id: string, alongside?: boolean) => void;
}

export function EntryMenu({ entry, onOpen }: Props) {
  const { folder, writable } = useHere();
  const { id, path, kind, version } = entry;
  const name = nameOf(path);
  const downloading = useDownload(folder, path);
  const deleting = useMutation({
    mutationFn: () => deleteFile(folder, path),
    meta: { refreshes: [FILES] },
  });
  const askToDelete = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name }),
      consequence: t("Deleted files can be restored for 30 days."),
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  const askWhere = () =>
    openDialog(
      t("Rename or move"),
      <PathForm initial={path} action={t("Move")} save={(to) => moveFile(folder, path, to)} />,
    );

  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={t("Options for {{name}}", { name })}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {kind === "folder" ? (
          <NewItems into={path} onOpen={onOpen} />
        ) : (
          <>
            <Menu.Item leftSection={<Rows2 />} onClick={() => onOpen(id, true)}>
              {t("Open alongside")}
            </Menu.Item>
            <Menu.Item leftSection={<Download />} onClick={() => downloading.mutate(version)}>
              {t("Download")}
            </Menu.Item>
          </>
        )}
        {writable && (
          <>
            <Menu.Item leftSection={<FolderInput />} onClick={askWhere}>
              {t("Rename or move")}
            </Menu.Item>
            <Menu.Item leftSection={<Trash2 />} color="red" onClick={askToDelete}>
              {t("Delete")}
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
