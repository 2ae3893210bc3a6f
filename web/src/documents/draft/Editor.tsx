import { Button, Group, Paper, SegmentedControl, Stack, Text, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { getDraft } from "@/api/documents";
import type { Document } from "@/api/types";
import { t } from "@/i18n";
import { Conflict } from "@/ui/Conflict";
import { askFirst } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";

import { Reader } from "../Reader";
import { useEditing, type Edit } from "./useEditing";

export function Editor({ document: { id } }: { document: Document }) {
  const draft = useQuery({
    queryKey: ["draft", id],
    queryFn: () => getDraft(id),
    staleTime: Infinity,
    gcTime: 0,
  });
  return <Loaded query={draft}>{(opened) => <Editing documentId={id} opened={opened} />}</Loaded>;
}

function Editing({ documentId, opened }: { documentId: string; opened: Edit }) {
  const { edit, unsaved, acting, theirs, type, resolve } = useEditing(documentId, opened);
  const [view, setView] = useState("write");
  const untouched = !unsaved && !edit.version;
  const held = acting.isPending || !!theirs;
  const askToDiscard = () =>
    askFirst({
      title: t("Discard this draft?"),
      consequence: t("The document stays as it was last published."),
      action: t("Discard"),
      onConfirm: () => acting.mutate("discard"),
    });

  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SegmentedControl
          size="xs"
          value={view}
          onChange={setView}
          data={[
            { value: "write", label: t("Write") },
            { value: "preview", label: t("Preview") },
          ]}
        />
        <Text size="xs" c="dimmed" mr="auto" role="status">
          {unsaved
            ? t("Unsaved changes")
            : edit.version && t("Draft saved. Search sees it once you publish.")}
        </Text>
        <Group gap="xs" wrap="nowrap">
          <Button size="xs" variant="default" disabled={held || untouched} onClick={askToDiscard}>
            {t("Discard")}
          </Button>
          <Button
            size="xs"
            variant="default"
            disabled={held || !unsaved}
            onClick={() => acting.mutate("save")}
          >
            {t("Save draft")}
          </Button>
          <Button size="xs" disabled={held || untouched} onClick={() => acting.mutate("publish")}>
            {t("Publish")}
          </Button>
        </Group>
      </Group>
      <Failure error={acting.error} />
      {theirs && (
        <Conflict
          title={t("Someone else changed this document")}
          theirs={theirs.text}
          onKeepMine={() => resolve(edit.text)}
          onTakeTheirs={() => resolve(theirs.text)}
        />
      )}
      {view === "write" ? (
        <Textarea
          aria-label={t("Text, in Markdown")}
          rows={22}
          resize="vertical"
          readOnly={acting.isPending}
          styles={{
            input: { fontFamily: "var(--mantine-font-family-monospace)", padding: "0.75rem" },
          }}
          value={edit.text}
          onChange={(event) => type(event.currentTarget.value)}
        />
      ) : (
        <Paper withBorder p="lg">
          <Reader text={edit.text} />
        </Paper>
      )}
    </Stack>
  );
}
