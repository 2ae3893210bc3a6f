import { Box, Button, SegmentedControl, Text } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useDeferredValue, useState } from "react";

import type { StoredFile } from "@/api/files";
import { Reader } from "@/documents/Reader";
import { t } from "@/i18n";
import { Conflict } from "@/ui/Conflict";
import { askFirst } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Loading } from "@/ui/Loaded";
import { Split } from "@/ui/Split";

import { useHere } from "../place";
import classes from "../Workspace.module.css";
import { kindOf } from "./kinds";
import { NoPreview } from "./NoPreview";
import { Rows } from "./Rows";
import type { Decoded } from "./text";
import { textQuery } from "./textQuery";
import { useFileEdit } from "./useFileEdit";

const CodeEditor = lazy(() => import("@/ui/CodeEditor"));

/** An edit is kept in the browser's storage at each key, which has no room for more. */
const MOST_EDITED_BYTES = 1_000_000;

export default function TextFile({ file }: { file: StoredFile }) {
  const query = useQuery({
    ...textQuery(useHere().folder, file),
    placeholderData: keepPreviousData,
  });
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  if (query.data === undefined) return <Loading p="md" />;
  if (query.data === null)
    return <NoPreview file={file} reason={t("It isn't UTF-8 text. Download it to open it.")} />;
  return <Editing file={file} stored={query.data} />;
}

function Editing({ file, stored }: { file: StoredFile; stored: Decoded & { tag: string } }) {
  const { writable } = useHere();
  const edit = useFileEdit(file, stored);
  const kind = kindOf(file.path).name;
  const previewed = kind === "markdown" || kind === "table";
  const [view, setView] = useState<"preview" | "text" | "both">(
    stored.text && !edit.unsaved ? "preview" : "text",
  );
  const shown = previewed ? view : "text";
  const tooLarge = file.size > MOST_EDITED_BYTES;
  const askToDiscard = () =>
    askFirst({
      title: t("Discard your changes?"),
      consequence: t("The file stays as it was last saved."),
      action: t("Discard"),
      onConfirm: edit.discard,
    });

  const editor = shown !== "preview" && (
    <Suspense fallback={<Loading p="md" />}>
      <CodeEditor
        label={t("Text of {{name}}", { name: file.path })}
        path={file.path}
        value={edit.text}
        onChange={writable && !tooLarge ? edit.type : undefined}
      />
    </Suspense>
  );
  return (
    <div className={classes.column} onKeyDown={getHotkeyHandler([["mod+S", edit.save]])}>
      {edit.overtaken ? (
        <Conflict
          title={t("This file was changed while you were editing")}
          theirs={stored.text}
          onKeepMine={edit.saveOverTheirs}
          onTakeTheirs={edit.discard}
        />
      ) : (
        <Failure error={edit.saving.error} />
      )}
      <div className={classes.body}>
        <Split
          name="preview"
          share={50}
          orientation="vertical"
          first={editor}
          second={shown !== "text" && <Preview table={kind === "table"} text={edit.text} />}
          only={({ text: "first", preview: "second", both: undefined } as const)[shown]}
        />
      </div>
      <div className={classes.bar} data-below>
        {previewed && (
          <SegmentedControl
            size="xs"
            flex="none"
            aria-label={t("View")}
            data={[
              { value: "preview", label: t("Preview") },
              { value: "text", label: t("Text") },
              { value: "both", label: t("Both") },
            ]}
            value={view}
            onChange={setView}
          />
        )}
        <Text size="xs" c="dimmed" px={6} flex={1} truncate role="status">
          {tooLarge && t("Too large to edit here")}
          {!tooLarge &&
            (edit.unsaved ? t("Unsaved changes") : t("Version {{n}}", { n: file.version }))}
        </Text>
        {edit.unsaved && !edit.overtaken && (
          <>
            <Button
              size="compact-sm"
              variant="subtle"
              color="gray"
              flex="none"
              onClick={askToDiscard}
            >
              {t("Discard")}
            </Button>
            <Button
              size="compact-sm"
              flex="none"
              loading={edit.saving.isPending}
              onClick={edit.save}
            >
              {t("Save")}
            </Button>
          </>
        )}
      </div>
    </div>
  );
}

function Preview({ table, text }: { table: boolean; text: string }) {
  const drawn = useDeferredValue(text);
  return (
    <Box h="100%" p={table ? 0 : "md"} tabIndex={0} style={{ overflow: "auto" }}>
      {table ? <Rows text={drawn} /> : <Reader text={drawn} />}
    </Box>
  );
}
