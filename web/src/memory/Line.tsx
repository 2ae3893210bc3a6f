import { Group, Stack, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { t } from "@/i18n";
import { askFirst, closeDialog, openDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { IconButton } from "@/ui/IconButton";

import { meta } from "./api";

type Rewrite = (text: string) => Promise<unknown>;

interface Props {
  text: string;
  /** Where it came from. */
  note?: ReactNode;
  rewrite?: Rewrite;
  forget: () => Promise<unknown>;
  /** Further buttons. */
  children?: ReactNode;
}

/** One thing that is remembered. */
export function Line({ text, note, rewrite, forget, children }: Props) {
  const forgetting = useMutation({ mutationFn: forget, meta });
  const ask = () =>
    askFirst({
      title: t("Forget this?"),
      consequence: text,
      action: t("Forget"),
      onConfirm: forgetting.mutate,
    });
  return (
    <Group component="article" gap={2} wrap="nowrap" align="flex-start">
      <Stack gap={0} flex={1} miw={0} pt={4} pr="xs">
        <Text size="sm" style={{ whiteSpace: "pre-wrap" }}>
          {text}
        </Text>
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      </Stack>
      {children}
      {rewrite && (
        <IconButton
          icon={Pencil}
          label={t("Edit")}
          onClick={() => openDialog(t("Edit"), <Rewriting old={text} rewrite={rewrite} />)}
        />
      )}
      <IconButton icon={Trash2} label={t("Forget")} loading={forgetting.isPending} onClick={ask} />
    </Group>
  );
}

function Rewriting({ old, rewrite }: { old: string; rewrite: Rewrite }) {
  const [text, setText] = useInputState(old);
  const saving = useMutation({
    mutationFn: rewrite,
    onSuccess: closeDialog,
    meta: { ...meta, showsError: true },
  });
  return (
    <Form saving={saving} disabled={!text.trim()} onSubmit={() => saving.mutate(text)}>
      <Textarea
        aria-label={t("What is remembered")}
        data-autofocus
        autosize
        minRows={2}
        maxRows={14}
        value={text}
        onChange={setText}
      />
    </Form>
  );
}
