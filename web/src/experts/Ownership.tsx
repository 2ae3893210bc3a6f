/** What experts and skills both have: an owner, who may share, export and delete them. */
import { Badge, Button, Switch, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, type QueryKey } from "@tanstack/react-query";
import { Download, Trash2, Users } from "lucide-react";
import { useLocation } from "wouter";

import { refresh } from "@/api/cache";
import { useUserName } from "@/api/instance";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { askFirst, closeDialog, openDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";
import { Form } from "@/ui/Form";
import { IconButton } from "@/ui/IconButton";
import { PeoplePicker } from "@/ui/PeoplePicker";

import type { Expert } from "./api";

type Owned = Pick<Expert, "id" | "name" | "owner_id" | "right" | "readers" | "everyone">;

/** How one kind of thing does these. */
export interface Kind {
  list: string;
  queries: QueryKey;
  share: (id: string, sharing: Schemas["SharingChange"]) => Promise<unknown>;
  pack: (id: string) => Promise<Blob>;
  remove: (id: string) => Promise<unknown>;
  /** What sharing gives, and what deleting takes. */
  sharingMeans: string;
  deletingMeans: string;
}

export function OwnerBadge({ thing }: { thing: Owned }) {
  const name = useUserName(thing.owner_id);
  const audience = thing.everyone
    ? t("Everyone")
    : thing.readers.length
      ? t("Shared")
      : t("Private");
  const source = thing.owner_id === "builtin" ? t("Built in") : t("From {{name}}", { name });
  return (
    <Badge color="gray" flex="none" maw={160}>
      {thing.right === "own" ? audience : source}
    </Badge>
  );
}

export function OwnerActions({ thing, kind }: { thing: Owned; kind: Kind }) {
  const [, navigate] = useLocation();
  const exporting = useMutation({
    mutationFn: async () => download(await kind.pack(thing.id), `${thing.name}.zip`),
  });
  const deleting = useMutation({
    mutationFn: () => kind.remove(thing.id),
    onSuccess() {
      navigate(kind.list);
      void refresh(kind.queries);
    },
  });
  const askToDelete = () =>
    askFirst({
      title: t("Delete {{name}}?", { name: thing.name }),
      consequence: kind.deletingMeans,
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  const owned = thing.right === "own";
  return (
    <>
      {owned && <IconButton icon={Trash2} label={t("Delete")} size="lg" onClick={askToDelete} />}
      <IconButton
        icon={Download}
        label={t("Export as a zip")}
        size="lg"
        loading={exporting.isPending}
        onClick={() => exporting.mutate()}
      />
      {owned && (
        <Button
          variant="default"
          leftSection={<Users />}
          onClick={() => openDialog(t("Share"), <ShareForm thing={thing} kind={kind} />)}
        >
          {t("Share")}
        </Button>
      )}
    </>
  );
}

function ShareForm({ thing: { id, everyone, readers }, kind }: { thing: Owned; kind: Kind }) {
  const form = useForm({ initialValues: { everyone, readers } });
  const saving = useMutation({
    mutationFn: () => kind.share(id, form.values),
    onSuccess: closeDialog,
    meta: { refreshes: [kind.queries], showsError: true },
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <Text size="sm">{kind.sharingMeans}</Text>
      <Switch
        label={t("Everyone here can use it")}
        {...form.getInputProps("everyone", { type: "checkbox" })}
      />
      <PeoplePicker label={t("People who can use it")} {...form.getInputProps("readers")} />
    </Form>
  );
}
