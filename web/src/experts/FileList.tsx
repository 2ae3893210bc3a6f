import { Button, FileInput, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, type QueryKey } from "@tanstack/react-query";
import { Download, Plus, Trash2 } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import { askFirst, closeDialog, openDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";
import { Form } from "@/ui/Form";
import { IconButton } from "@/ui/IconButton";
import { Section } from "@/ui/Section";

type Files = readonly Schemas["ListedFile"][];

interface Changes {
  add: (path: string, file: File) => Promise<unknown>;
  remove: (path: string) => Promise<unknown>;
  refreshes: QueryKey[];
}

interface Props {
  title: string;
  description: string;
  files: Files;
  read?: (path: string) => Promise<Blob>;
  /** Absent for those who may not change the files. */
  changes?: Changes;
}

export function FileList({ title, description, files, read, changes }: Props) {
  if (!files.length && !changes) return null;
  const add = changes && (
    <Button
      variant="default"
      leftSection={<Plus />}
      onClick={() => openDialog(t("Add a file"), <AddFile files={files} changes={changes} />)}
    >
      {t("Add a file")}
    </Button>
  );
  return (
    <Section title={title} description={description} action={add}>
      {files.length > 0 && (
        <Stack gap={4}>
          {files.map((file) => (
            <Row key={file.path} {...file} read={read} changes={changes} />
          ))}
        </Stack>
      )}
    </Section>
  );
}

function Row({ path, size, read, changes }: Files[number] & Pick<Props, "read" | "changes">) {
  const saving = useMutation({
    mutationFn: async () => read && download(await read(path), path.split("/").at(-1)!),
  });
  const removing = useMutation({
    mutationFn: async () => changes?.remove(path),
    meta: { refreshes: changes?.refreshes },
  });
  const askToRemove = () =>
    askFirst({
      title: t("Delete {{name}}?", { name: path }),
      consequence: t("To have it back, you must add it again."),
      action: t("Delete"),
      onConfirm: removing.mutate,
    });
  return (
    <Group gap="xs" wrap="nowrap">
      <Text size="sm" flex={1} truncate>
        {path}
      </Text>
      <Text size="xs" c="dimmed">
        {formatBytes(size)}
      </Text>
      {read && <IconButton icon={Download} label={t("Download")} onClick={() => saving.mutate()} />}
      {changes && <IconButton icon={Trash2} label={t("Delete")} onClick={askToRemove} />}
    </Group>
  );
}

function AddFile({ files, changes }: { files: Files; changes: Changes }) {
  const [file, setFile] = useState<File | null>(null);
  const [typed, setTyped] = useState<string>();
  const path = typed ?? file?.name ?? "";
  const adding = useMutation({
    mutationFn: (chosen: File) => changes.add(path, chosen),
    onSuccess: closeDialog,
    meta: { refreshes: changes.refreshes, showsError: true },
  });
  return (
    <Form
      saving={adding}
      disabled={!file}
      action={files.some((each) => each.path === path) ? t("Replace") : t("Save")}
      onSubmit={() => file && adding.mutate(file)}
    >
      <FileInput
        label={t("File")}
        placeholder={t("Choose a file")}
        value={file}
        onChange={setFile}
      />
      <TextInput
        required
        label={t("Path")}
        description={t("It may have folders, as in scripts/check.py.")}
        value={path}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Form>
  );
}
