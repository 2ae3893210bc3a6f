import { Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";

import { COLLECTIONS } from "@/api/collections";
import type { Collection } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";

type Naming = Pick<Collection, "name" | "description">;

interface Props {
  current?: Naming;
  action?: string;
  save: (naming: Naming) => Promise<unknown>;
}

export function NamingForm({ current, action, save }: Props) {
  const form = useForm({
    initialValues: { name: current?.name ?? "", description: current?.description ?? "" },
  });
  const saving = useMutation({
    mutationFn: save,
    meta: { refreshes: [COLLECTIONS], showsError: true, success: current && t("Saved") },
  });
  return (
    <Form
      saving={saving}
      action={action}
      disabled={!form.values.name.trim()}
      onSubmit={() => saving.mutate(form.values)}
    >
      <TextInput label={t("Name")} data-autofocus maxLength={200} {...form.getInputProps("name")} />
      <Textarea
        label={t("Description")}
        autosize
        minRows={2}
        maxLength={2000}
        {...form.getInputProps("description")}
      />
    </Form>
  );
}
