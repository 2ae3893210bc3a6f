import { Button, FileButton, Group, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { fromEvent, type FileWithPath } from "file-selector";
import { FilePlus, FolderUp, Upload } from "lucide-react";
import { useRef, useState } from "react";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";

import { NewDocument } from "../NewDocument";
import classes from "./DropArea.module.css";
import { upload } from "./queue";

/** Takes files and folders that are chosen, or dropped anywhere on the page. */
export function DropArea({ collectionId, roomy }: { collectionId: string; roomy: boolean }) {
  const [over, setOver] = useState(false);
  const add = (files: FileWithPath[]) =>
    upload(
      collectionId,
      files.map((file) => ({ file, path: pathOf(file) })),
    );
  const walking = useMutation({
    mutationFn: (files: Promise<unknown>) => files as Promise<FileWithPath[]>,
    onSuccess: add,
  });

  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget ?? setOver(false));
  useWindowEvent("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(false);
    walking.mutate(fromEvent(event)); // What was dropped can be read only during the event.
  });

  return (
    <div className={classes.area} data-over={over || undefined} data-roomy={roomy || undefined}>
      <Stack gap={2}>
        <Text size="sm" fw={500}>
          {walking.isPending ? t("Looking through the folders…") : t("Drop files or folders here")}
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
      inputProps={folder ? ({ webkitdirectory: "" } as object) : undefined}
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

function pathOf(file: FileWithPath): string {
  return file.webkitRelativePath || (file.relativePath ?? file.name).replace(/^\.?\//, "");
}
