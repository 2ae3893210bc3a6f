import { Checkbox, NativeSelect, SimpleGrid, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { GOLD, goldSetsQuery, ofTask, REVIEWS } from "../api";

const CATEGORIES = ["regression", "happy", "edge", "error", "adversarial"];

const linesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function ApproveForm({ taskId, turn }: { taskId: string; turn: Schemas["SharedTurn"] }) {
  const { data: sets } = useQuery(goldSetsQuery);
  const form = useForm({
    initialValues: {
      gold_set_id: "",
      category: "regression",
      question: turn.question,
      rubric: "",
      contains: "",
      barred: "",
      with_passages: true,
    },
  });
  const { rubric, contains, barred, question, ...choices } = form.values;
  const expect = {
    rubric: rubric.trim() || null,
    contains: linesOf(contains),
    not_contains: linesOf(barred),
  };
  const approving = useMutation({
    mutationFn: () =>
      api.POST("/api/reviews/candidates/{task_id}/approve", {
        ...ofTask(taskId),
        // A long question is shown only in part, so it is sent only if it was changed.
        body: { ...choices, expect, question: question === turn.question ? null : question },
      }),
    onSuccess: closeDialog,
    meta: { refreshes: [REVIEWS, GOLD], showsError: true, success: t("The case is added") },
  });
  return (
    <Form
      saving={approving}
      action={t("Add the case")}
      disabled={!choices.gold_set_id || !(rubric + contains + barred).trim()}
      onSubmit={() => approving.mutate()}
    >
      <Textarea
        label={t("Question")}
        description={t("It must make sense without the turns before it.")}
        autosize
        maxRows={6}
        {...form.getInputProps("question")}
      />
      <Textarea
        label={t("What a good answer does")}
        description={t("A rubric for the judge.")}
        autosize
        minRows={2}
        data-autofocus
        {...form.getInputProps("rubric")}
      />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Textarea
          label={t("Must contain, one on each line")}
          autosize
          {...form.getInputProps("contains")}
        />
        <Textarea
          label={t("Must not contain, one on each line")}
          autosize
          {...form.getInputProps("barred")}
        />
        <NativeSelect
          label={t("Gold set")}
          error={sets?.length === 0 && t("Add a gold set first.")}
          data={[
            { value: "", label: t("Choose…"), disabled: true },
            ...(sets ?? []).map(({ id, name }) => ({ value: id, label: name })),
          ]}
          {...form.getInputProps("gold_set_id", { withError: false })}
        />
        <NativeSelect label={t("Category")} data={CATEGORIES} {...form.getInputProps("category")} />
      </SimpleGrid>
      {turn.documents > 0 && (
        <Checkbox
          label={t("Keep the passages that were found, as the case's documents")}
          {...form.getInputProps("with_passages", { type: "checkbox" })}
        />
      )}
    </Form>
  );
}
