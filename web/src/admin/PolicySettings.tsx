import { NumberInput, Select, SimpleGrid, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

import { WHOLE } from "./fields";

const policyQuery = queryOptions({
  queryKey: ["policy"],
  queryFn: () => body(api.GET("/api/policy")),
  gcTime: 0,
});

export function PolicySettings() {
  return (
    <Loaded query={useQuery(policyQuery)}>{(policy) => <PolicyForm policy={policy} />}</Loaded>
  );
}

function PolicyForm({ policy }: { policy: Schemas["Policy-Output"] }) {
  const form = useForm({ initialValues: policy });
  const saving = useMutation({
    mutationFn: () => api.PUT("/api/policy", { body: form.values }),
    meta: { showsError: true, success: t("Saved") },
  });
  const sections: Record<keyof typeof policy.sections, string> = {
    policy: t("Guidance"),
    persona: t("Persona"),
    skills: t("Skills"),
    pinned: t("Pinned documents"),
    project: t("Project"),
    memory: t("Memory"),
    language: t("Language"),
  };
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <Section title={t("How the agent works")}>
        <Textarea
          label={t("Guidance")}
          description={t("Added to every prompt: tone, terms, house rules.")}
          autosize
          minRows={3}
          maxLength={8000}
          {...form.getInputProps("guidance")}
        />
        <SimpleGrid cols={{ base: 1, md: 3 }}>
          <NumberInput
            label={t("Most rounds")}
            description={t("Then it answers with what it has.")}
            required
            min={1}
            max={200}
            {...WHOLE}
            {...form.getInputProps("max_rounds")}
          />
          <NumberInput
            label={t("Passages")}
            description={t("How many a search gives the model.")}
            required
            min={1}
            max={30}
            {...WHOLE}
            {...form.getInputProps("passages")}
          />
          <Select
            label={t("Standard search")}
            description={t("A conversation can choose otherwise.")}
            data={[
              { value: "fast", label: t("Fast") },
              { value: "deep", label: t("Deep") },
            ]}
            {...form.getInputProps("retrieval_mode")}
          />
        </SimpleGrid>
      </Section>
      <Section
        title={t("Prompt limits")}
        description={t("The most tokens that each part of the prompt may take.")}
      >
        <SimpleGrid cols={{ base: 2, md: 4 }}>
          {Object.entries(sections).map(([name, label]) => (
            <NumberInput
              key={name}
              label={label}
              required
              {...WHOLE}
              {...form.getInputProps(`sections.${name}`)}
            />
          ))}
        </SimpleGrid>
      </Section>
    </Form>
  );
}
