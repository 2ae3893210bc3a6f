import { NumberInput, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { modelQuery } from "@/api/instance";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

import { MONEY, WHOLE } from "../fields";

export function RetrievalSettings() {
  const query = useQuery({
    queryKey: ["retrieval"],
    queryFn: () => body(api.GET("/api/retrieval")),
    gcTime: 0,
  });
  return (
    <Section title={t("Web search and reviews")}>
      <Loaded query={query}>{(settings) => <SettingsForm settings={settings} />}</Loaded>
    </Section>
  );
}

function SettingsForm({ settings }: { settings: Schemas["RetrievalSettings-Output"] }) {
  const currency = useQuery(modelQuery).data?.currency ?? "";
  const form = useForm({ initialValues: { ...settings, searxng_url: settings.searxng_url ?? "" } });
  const saving = useMutation({
    mutationFn: () =>
      api.PUT("/api/retrieval", {
        body: { ...form.values, searxng_url: form.values.searxng_url.trim() || null },
      }),
    meta: { showsError: true, success: t("Saved") },
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <TextInput
        label={t("SearXNG address")}
        description={t(
          "With one, deep mode may send a question to the web when the documents fall short.",
        )}
        placeholder={t("Web search is off")}
        {...form.getInputProps("searxng_url")}
      />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NumberInput
          label={t("Ask before a review that costs over ({{currency}})", { currency })}
          description={t("A review reads every document of a collection.")}
          required
          {...MONEY}
          {...form.getInputProps("review_approval_cost")}
        />
        <NumberInput
          label={t("Ask before a review of more tokens than")}
          description={t("For a model that has no price.")}
          required
          {...WHOLE}
          {...form.getInputProps("review_approval_tokens")}
        />
      </SimpleGrid>
    </Form>
  );
}
