import { NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Library } from "lucide-react";

import { api } from "@/api/client";
import { COLLECTIONS, collectionsQuery } from "@/api/collections";
import type { Collection, Message } from "@/api/types";
import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";

import { ofTask } from "../api";

interface Props {
  question: Message;
  answer: Message;
}

export default function SaveAnswer(props: Props) {
  return (
    <Loaded query={useQuery(collectionsQuery)}>
      {(all) => {
        const writable = all.filter(({ right }) => right !== "read");
        return writable.length ? (
          <Review {...props} collections={writable} />
        ) : (
          <Empty
            icon={Library}
            title={t("You have no collection to save to")}
            hint={t("Make one on the Collections screen, and come back.")}
          />
        );
      }}
    </Loaded>
  );
}

function Review({ question, answer, collections }: Props & { collections: Collection[] }) {
  const form = useForm({
    initialValues: {
      collection_id: "",
      title: Array.from(question.content.replaceAll(/\s+/g, " ")).slice(0, 200).join(""),
      text: answer.content,
    },
  });
  const saving = useMutation({
    mutationFn: () =>
      api.POST("/api/tasks/{task_id}/save", { ...ofTask(answer.task_id), body: form.values }),
    onSuccess: closeDialog,
    meta: { refreshes: [COLLECTIONS], showsError: true, success: t("The answer is saved") },
  });
  const sources = answer.citations.map(({ n, path }) => `[${n}] ${path}`).join(", ");
  return (
    <Form
      saving={saving}
      disabled={!Object.values(form.values).every((value) => value.trim())}
      onSubmit={() => saving.mutate()}
    >
      <TextInput label={t("Title")} maxLength={200} {...form.getInputProps("title")} />
      <Textarea
        label={t("Answer")}
        description={t("Check it first: later answers will cite it, with you as its reviewer.")}
        autosize
        minRows={4}
        maxRows={14}
        {...form.getInputProps("text")}
      />
      <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
        {sources
          ? t("Saved with its sources: {{sources}}", { sources })
          : t("It cites no sources.")}
      </Text>
      <NativeSelect
        label={t("Collection")}
        data={[
          { value: "", label: t("Choose…"), disabled: true },
          ...collections.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        {...form.getInputProps("collection_id")}
      />
    </Form>
  );
}
