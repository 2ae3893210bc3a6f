import { NumberInput, SimpleGrid, TagsInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";

import { MONEY, numberOrNull, WHOLE } from "@/admin/fields";
import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

export default function ProfileRules() {
  const query = useQuery({
    queryKey: ["profile rules"],
    queryFn: () => body(api.GET("/api/profile-rules")),
    gcTime: 0,
  });
  return (
    <Section
      title={t("Catalog preferences")}
      description={t(
        "What people say they want from a catalog fills in what they later leave unsaid. They see and clear it with their memory.",
      )}
    >
      <Loaded query={query}>{(rules) => <RulesForm rules={rules} />}</Loaded>
    </Section>
  );
}

function RulesForm({ rules }: { rules: Schemas["Rules-Output"] }) {
  const { values, getInputProps } = useForm({
    initialValues: {
      ...rules,
      budget_min: rules.budget_min ?? "",
      budget_max: rules.budget_max ?? "",
    },
  });
  const budget_min = numberOrNull(values.budget_min);
  const budget_max = numberOrNull(values.budget_max);
  const saving = useMutation({
    mutationFn: () =>
      api.PUT("/api/profile-rules", { body: { ...values, budget_min, budget_max } }),
    meta: { showsError: true, success: t("Saved") },
  });
  const any = t("Any value");
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NumberInput
          label={t("Half-life in days")}
          description={t("What was said once is forgotten after two.")}
          required
          {...MONEY}
          {...getInputProps("half_life_days")}
        />
        <NumberInput
          label={t("Preferences used at most")}
          description={t("0 turns the profile off.")}
          required
          {...WHOLE}
          {...getInputProps("top_n")}
        />
        <NumberInput
          label={t("Lowest budget kept")}
          placeholder={any}
          {...MONEY}
          {...getInputProps("budget_min")}
        />
        <NumberInput
          label={t("Highest budget kept")}
          placeholder={any}
          {...MONEY}
          {...getInputProps("budget_max")}
        />
        <TagsInput
          label={t("Allowed categories")}
          placeholder={values.allowed_categories.length ? "" : any}
          {...getInputProps("allowed_categories")}
        />
        <TagsInput
          label={t("Allowed preferences")}
          placeholder={values.allowed_preferences.length ? "" : any}
          {...getInputProps("allowed_preferences")}
        />
      </SimpleGrid>
    </Form>
  );
}
