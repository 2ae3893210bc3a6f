import { Switch } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";

import { changeCollection, COLLECTIONS } from "@/api/collections";
import type { Collection } from "@/api/types";
import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { PeoplePicker } from "@/ui/PeoplePicker";

export function ShareCollection({ collection }: { collection: Collection }) {
  const { id, everyone, readers, writers } = collection;
  const form = useForm({ initialValues: { everyone, readers, writers } });
  const saving = useMutation({
    mutationFn: () => changeCollection(id, form.values),
    onSuccess: closeDialog,
    meta: { refreshes: [COLLECTIONS], showsError: true },
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <Switch
        label={t("Everyone here can read it")}
        {...form.getInputProps("everyone", { type: "checkbox" })}
      />
      <PeoplePicker
        label={t("Readers")}
        description={t("They can search it and ask about it.")}
        {...form.getInputProps("readers")}
      />
      <PeoplePicker
        label={t("Editors")}
        description={t("They can also add, change and delete documents.")}
        {...form.getInputProps("writers")}
      />
    </Form>
  );
}
