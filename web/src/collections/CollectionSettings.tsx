import { Button, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";

import { changeCollection, COLLECTIONS, deleteCollection } from "@/api/collections";
import type { Collection } from "@/api/types";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Section";

import { IndexSettings } from "./IndexSettings";
import { NamingForm } from "./NamingForm";
import { SearchFields } from "./SearchFields";

export function CollectionSettings({ collection }: { collection: Collection }) {
  return (
    <Stack>
      <Section title={t("About")}>
        <NamingForm
          current={collection}
          save={(naming) => changeCollection(collection.id, naming)}
        />
      </Section>
      <Searching collection={collection} />
      <IndexSettings collection={collection} />
      <Deletion collection={collection} />
    </Stack>
  );
}

function Searching({ collection }: { collection: Collection }) {
  const [search, setSearch] = useState(collection.search);
  const saving = useMutation({
    mutationFn: () => changeCollection(collection.id, { search }),
    meta: { refreshes: [COLLECTIONS], showsError: true, success: t("Saved") },
  });
  return (
    <Section
      title={t("Search")}
      description={t("Try a change on the Search tab before you save it here.")}
    >
      <Form saving={saving} onSubmit={saving.mutate}>
        <SearchFields value={search} onChange={setSearch} />
      </Form>
    </Section>
  );
}

function Deletion({ collection: { id, name } }: { collection: Collection }) {
  const [, navigate] = useLocation();
  const deleting = useMutation({
    mutationFn: () => deleteCollection(id).then(() => navigate("/collections")),
    meta: { refreshes: [COLLECTIONS] },
  });
  const consequence = t(
    "All its documents and their revisions are deleted, for everyone. This can't be undone.",
  );
  const ask = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name }),
      consequence,
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  return (
    <Section
      title={t("Delete this collection")}
      description={consequence}
      action={
        <Button color="red" variant="light" loading={deleting.isPending} onClick={ask}>
          {t("Delete")}
        </Button>
      }
    />
  );
}
