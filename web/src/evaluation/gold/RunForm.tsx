import { Checkbox, MultiSelect, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { api, body } from "@/api/client";
import { collectionsQuery } from "@/api/collections";
import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { RUNS, type GoldSet } from "../api";

export function RunForm({ gold }: { gold: GoldSet }) {
  const [, navigate] = useLocation();
  const { data: collections = [] } = useQuery(collectionsQuery);
  const form = useForm({
    initialValues: { expert: gold.expert, collections: [] as string[], judge_all: false },
  });
  const starting = useMutation({
    mutationFn: () =>
      body(api.POST("/api/evaluations", { body: { gold_set_id: gold.id, ...form.values } })),
    onSuccess({ id }) {
      closeDialog();
      navigate(`/evaluation/reports/${id}`);
    },
    meta: { refreshes: [RUNS], showsError: true },
  });
  return (
    <Form
      saving={starting}
      action={t("Start the run")}
      disabled={!form.values.expert.trim()}
      onSubmit={() => starting.mutate()}
    >
      <TextInput
        label={t("Expert")}
        description={t(
          "Each case is a task of yours, with effects off. It counts toward your budget.",
        )}
        {...form.getInputProps("expert")}
      />
      <MultiSelect
        label={t("Collections, besides the expert's own")}
        data={collections.map(({ id, name }) => ({ value: id, label: name }))}
        maxValues={10}
        searchable
        {...form.getInputProps("collections")}
      />
      <Checkbox
        label={t("Also judge the cases that have no rubric")}
        {...form.getInputProps("judge_all", { type: "checkbox" })}
      />
    </Form>
  );
}
