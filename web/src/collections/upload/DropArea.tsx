import { Button, FileButton, Group, Stack, Text } from "@mantine/core";
import { FilePlus, FolderUp, Upload } from "lucide-react";
import { useRef } from "react";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { pickedFrom } from "@/ui/picked";
import { useFileDrop } from "@/ui/useFileDrop";

import { NewDocument } from "../NewDocument";
import classes from "./DropArea.module.css";
import { upload } from "./queue";

/** Takes files and folders that are chosen, or dropped anywhere on the page. */
export function DropArea({ collectionId, roomy }: { collectionId: string; roomy: boolean }) {
  const drop = useFileDrop((files) => upload(collectionId, files), { anywhere: true });
  const add = (files: File[]) => upload(collectionId, files.map(pickedFrom));
  return (
    <div className={classes.area} {...drop} data-roomy={roomy || undefined}>
      <Stack gap={2}>
        <Text size="sm" fw={500}>
          {drop["aria-busy"] ? t("Looking through the folders…") : t("Drop files or folders here")}
        </Text>
        <Text size="xs" c="dimmed">
          {t("PDF, Word, PowerPoint, Excel, web pages, Markdown, code, scans, zip and more.")}
        </Text>
      </Stack>
      <Group gap="xs" justify="center">
        <Picker onPick={add} />
        <Picker onPick={add} folder />
        <Button
          size="xs"
          variant="default"
          leftSection={<FilePlus />}
          onClick={() =>
            openDialog(t("Write a document"), <NewDocument collectionId={collectionId} />, "lg")
          }
        >
          {t("Write a document")}
        </Button>
      </Group>
    </div>
  );
}

function Picker({ folder, onPick }: { folder?: boolean; onPick: (files: File[]) => void }) {
  const reset = useRef<() => void>(null);
  const pick = (files: File[]) => {
    onPick(files);
    reset.current?.(); // Or the same file couldn't be chosen again once it has changed.
  };
  return (
    <FileButton
      multiple
      resetRef={reset}
      onChange={pick}
      inputProps={folder ? { webkitdirectory: "" } : undefined}
    >
      {(props) => (
        <Button
          size="xs"
          variant={folder ? "default" : "filled"}
          leftSection={folder ? <FolderUp /> : <Upload />}
          {...props}
        >
          {folder ? t("Choose a folder") : t("Choose files")}
        </Button>
      )}
    </FileButton>
  );
}
