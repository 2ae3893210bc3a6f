import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Eraser, FastForward, Plus, RotateCcw, Square } from "lucide-react";
import { useState } from "react";

import type { StoredFile } from "@/api/files";
import { randomKey } from "@/api/idempotency";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";

import { Remarks } from "../output/Outputs";
import { useHere } from "../place";
import { sandboxQuery, signalKernel, type Cell } from "../sandbox";
import classes from "../Workspace.module.css";
import { NotebookCell } from "./NotebookCell";
import { useNotebook, type NotebookState } from "./useNotebook";

interface Props {
  conversationId: string;
  /** As the conversation's tools name it. */
  path: string;
  file: StoredFile;
}

export default function Notebook({ conversationId, path, file }: Props) {
  const { writable } = useHere();
  const notebook = useNotebook(conversationId, path, file);
  const { query, editing, running } = notebook;
  const sandbox = useQuery(sandboxQuery(conversationId)).data;
  const runs = writable && !!sandbox?.available;
  const [added, setAdded] = useState<string>();

  function add(type: Cell["type"], before?: string) {
    const id = randomKey().slice(0, 12);
    setAdded(id);
    editing.mutate([{ op: "insert", id, type, source: "", before }]);
  }

  return (
    <div className={classes.column}>
      {runs && <Controls conversationId={conversationId} path={path} notebook={notebook} />}
      {sandbox?.reason && (
        <Alert color="yellow" radius={0} p="xs" flex="none">
          {sandbox.reason}
        </Alert>
      )}
      <Stack gap={4} px="sm" flex="none">
        <Failure error={editing.error ?? running.error} />
        {running.data && <Remarks ending={running.data} />}
      </Stack>
      <Stack className={classes.body} gap="md" p="sm" pt="md">
        <Loaded query={query}>
          {({ cells }) =>
            cells.map((cell, index) => (
              <NotebookCell
                key={cell.id}
                cells={cells}
                index={index}
                notebook={notebook}
                runs={runs}
                fresh={cell.id === added}
                onAdd={add}
              />
            ))
          }
        </Loaded>
        {writable && query.data && (
          <Group gap="xs" justify="center">
            <Button size="xs" variant="default" leftSection={<Plus />} onClick={() => add("code")}>
              {t("Code")}
            </Button>
            <Button
              size="xs"
              variant="default"
              leftSection={<Plus />}
              onClick={() => add("markdown")}
            >
              {t("Text")}
            </Button>
          </Group>
        )}
      </Stack>
    </div>
  );
}

function Controls({
  conversationId,
  path,
  notebook,
}: Omit<Props, "file"> & { notebook: NotebookState }) {
  const { editing, running, typings } = notebook;
  const interrupting = useMutation({
    mutationFn: () => signalKernel(conversationId, path, "interrupt"),
  });
  const restarting = useMutation({
    mutationFn: () => signalKernel(conversationId, path, "restart"),
    meta: { success: t("The next cell starts in a fresh kernel.") },
  });
  const askToRestart = () =>
    askFirst({
      title: t("Restart the kernel?"),
      consequence: t("Its variables are lost. The cells and their outputs stay."),
      action: t("Restart"),
      onConfirm: () => restarting.mutate(),
    });
  const unsaved = editing.isPending || Object.keys(typings).length > 0;
  return (
    <div className={classes.bar}>
      <Button
        size="compact-sm"
        variant="light"
        flex="none"
        leftSection={<FastForward />}
        loading={running.isPending}
        onClick={() => running.mutate(undefined)}
      >
        {t("Run all")}
      </Button>
      <IconButton icon={Square} label={t("Interrupt")} onClick={() => interrupting.mutate()} />
      <IconButton icon={RotateCcw} label={t("Restart the kernel")} onClick={askToRestart} />
      <IconButton
        icon={Eraser}
        label={t("Clear the output")}
        onClick={() => editing.mutate([{ op: "clear" }])}
      />
      <Text size="xs" c="dimmed" ml="auto" px={6} truncate role="status">
        {running.isPending ? t("Running") : unsaved ? t("Unsaved changes") : t("Saved")}
      </Text>
    </div>
  );
}
