import { Button, Stack, Switch, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { PeoplePicker } from "@/ui/PeoplePicker";
import { Section } from "@/ui/Section";

import { CATALOGS, changeCatalog, deleteCatalog, type Catalog } from "./api";
import { PhotoSettings } from "./PhotoSettings";

export function CatalogSettings({ catalog }: { catalog: Catalog }) {
  const [, navigate] = useLocation();
  const { id, name, description, everyone, readers, writers } = catalog;
  const form = useForm({ initialValues: { name, description, everyone, readers, writers } });
  const saving = useMutation({
    mutationFn: () => changeCatalog(id, form.values),
    meta: { refreshes: [CATALOGS], showsError: true, success: t("Saved") },
  });
  const deleting = useMutation({
    mutationFn: () => deleteCatalog(id).then(() => navigate("/catalogs")),
    meta: { refreshes: [CATALOGS] },
  });
  const question = {
    title: t("Delete “{{name}}”?", { name }),
    consequence: t(
      "All its items and their files are deleted, for everyone. This can't be undone.",
    ),
    action: t("Delete"),
    onConfirm: deleting.mutate,
  };
  return (
    <Stack>
      <Section title={t("About")}>
        <Form saving={saving} onSubmit={saving.mutate}>
          <TextInput label={t("Name")} required maxLength={200} {...form.getInputProps("name")} />
          <Textarea
            label={t("Description")}
            description={t("The model reads this too.")}
            autosize
            maxLength={2000}
            {...form.getInputProps("description")}
          />
          <Switch
            label={t("Everyone here can read it")}
            {...form.getInputProps("everyone", { type: "checkbox" })}
          />
          <PeoplePicker label={t("Readers")} {...form.getInputProps("readers")} />
          <PeoplePicker
            label={t("Editors")}
            description={t("They can import, change items and see hidden columns.")}
            {...form.getInputProps("writers")}
          />
        </Form>
      </Section>
      <PhotoSettings catalog={catalog} />
      <Section
        title={t("Delete this catalog")}
        description={question.consequence}
        action={
          <Button
            color="red"
            variant="light"
            loading={deleting.isPending}
            onClick={() => askFirst(question)}
          >
            {t("Delete")}
          </Button>
        }
      />
    </Stack>
  );
}
