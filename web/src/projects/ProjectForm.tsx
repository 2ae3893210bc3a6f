import { Fieldset, Stack, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";

import { t } from "@/i18n";
import { Form } from "@/ui/Form";

import { PROJECTS, type Project } from "./api";

export type Wording = Pick<Project, "name" | "description" | "instructions">;

interface Props {
  project?: Project;
  save: (wording: Wording) => Promise<unknown>;
}

export function ProjectForm({ project, save }: Props) {
  const { name = "", description = "", instructions = "" } = project ?? {};
  const form = useForm({ initialValues: { name, description, instructions } });
  const saving = useMutation({
    mutationFn: () => save(form.values),
    meta: { refreshes: [PROJECTS], showsError: true, success: project && t("Saved") },
  });
  const locked = project?.role === "viewer";
  return (
    <Form
      saving={saving}
      onSubmit={saving.mutate}
      action={project ? t("Save") : t("Create")}
      disabled={locked || !form.values.name.trim()}
    >
      <Fieldset variant="unstyled" disabled={locked}>
        <Stack>
          <TextInput
            label={t("Name")}
            data-autofocus
            maxLength={200}
            {...form.getInputProps("name")}
          />
          <TextInput
            label={t("Description")}
            maxLength={2000}
            {...form.getInputProps("description")}
          />
          <Textarea
            label={t("Instructions")}
            description={t("The agent follows them in every conversation of this project.")}
            autosize
            minRows={4}
            maxRows={16}
            {...form.getInputProps("instructions")}
          />
        </Stack>
      </Fieldset>
    </Form>
  );
}
