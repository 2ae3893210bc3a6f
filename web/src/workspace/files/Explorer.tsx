import { Button, Group, Loader, Menu, Text } from "@mantine/core";
import { useFileDialog } from "@mantine/hooks";
import { FolderOpen, FolderUp, Plus, Trash2, Upload } from "lucide-react";

import type { StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { IconButton } from "@/ui/IconButton";
import { pickedFrom } from "@/ui/picked";
import { useFileDrop } from "@/ui/useFileDrop";

import { useHere } from "../place";
import classes from "../Workspace.module.css";
import { NewItems } from "./NewItems";
import { Trash } from "./Trash";
import { Tree } from "./Tree";
import { useUpload } from "./useUpload";

interface Props {
  files: StoredFile[];
  open: StoredFile[];
  onOpen: (id: string, alongside?: boolean) => void;
}

export function Explorer({ files, open, onOpen }: Props) {
  const { folder, writable } = useHere();
  const { left, upload } = useUpload(folder);
  const drop = useFileDrop(writable ? upload : undefined);
  const onChange = (chosen: FileList | null) => upload([...(chosen ?? [])].map(pickedFrom));
  const filePicker = useFileDialog({ onChange, resetOnOpen: true });
  const folderPicker = useFileDialog({ onChange, resetOnOpen: true, directory: true });

  return (
    <div className={classes.column} {...drop}>
      {writable && (
        <div className={classes.bar}>
          <IconButton icon={Upload} label={t("Upload files")} onClick={filePicker.open} />
          <Menu position="bottom-start">
            <Menu.Target>
              <IconButton icon={Plus} label={t("New")} />
            </Menu.Target>
            <Menu.Dropdown>
              <NewItems into="" onOpen={onOpen} />
              <Menu.Item leftSection={<FolderUp />} onClick={folderPicker.open}>
                {t("Upload a folder")}
              </Menu.Item>
            </Menu.Dropdown>
          </Menu>
          <IconButton
            icon={Trash2}
            label={t("Deleted files")}
            ml="auto"
            onClick={() => openDialog(t("Deleted files"), <Trash folder={folder} />, "lg")}
          />
        </div>
      )}
      {left > 0 && (
        <Group gap="xs" px="sm" pt="xs" wrap="nowrap" role="status">
          <Loader size={14} />
          <Text size="xs">{t("Uploading {{count}} files…", { count: left })}</Text>
        </Group>
      )}
      <div className={classes.body}>
        {files.length ? (
          <Tree files={files} open={open} onOpen={onOpen} onUpload={upload} />
        ) : (
          <Empty
            icon={FolderOpen}
            title={t("No files yet")}
            hint={t("The agent can read files that are dropped here, and saves its own here too.")}
          >
            {writable && <Button onClick={filePicker.open}>{t("Choose files")}</Button>}
          </Empty>
        )}
      </div>
    </div>
  );
}
