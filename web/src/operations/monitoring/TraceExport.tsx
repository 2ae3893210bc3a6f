import { Button, Switch, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { askFirst } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

const KEY = ["trace-export"];
const HEADER = /^\s*([\w-]+)\s*[:=]\s*(\S.*)$/;

export function TraceExport() {
  const query = useQuery({ queryKey: KEY, queryFn: () => body(api.GET("/api/operations/export")) });
  return (
    <Section
      title={t("Trace export")}
      description={t("Sends each task's trace and scores to an OTLP receiver, such as Langfuse.")}
    >
      <Loaded query={query}>{(saved) => <ExportForm key={saved.url} saved={saved} />}</Loaded>
    </Section>
  );
}

function headersIn(text: string): Record<string, string> | null {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => {
    const [, name, value] = HEADER.exec(line) ?? [];
    if (!name || !value) throw new Error(t("Write each header as Name: value, one on a line."));
    return [name, value] as const;
  });
  return pairs.length ? Object.fromEntries(pairs) : null;
}

function ExportForm({ saved }: { saved: Schemas["ExportView"] }) {
  const form = useForm({
    initialValues: { url: saved.url ?? "", content: saved.content, headers: "" },
  });
  const saving = useMutation({
    mutationFn: async () =>
      api.PUT("/api/operations/export", {
        body: { ...form.values, headers: headersIn(form.values.headers) },
      }),
    onSuccess: () => form.setFieldValue("headers", ""),
    meta: { showsError: true, success: t("Saved"), refreshes: [KEY] },
  });
  const { header_names: names, last_attempt: attempt } = saved;
  return (
    <Form saving={saving} onSubmit={saving.mutate} aside={saved.url && <ReceiverActions />}>
      <TextInput
        label={t("OTLP/HTTP address")}
        placeholder="https://cloud.langfuse.com/api/public/otel"
        required
        {...form.getInputProps("url")}
      />
      <Textarea
        label={t("Headers")}
        description={
          names.length
            ? t("Saved: {{names}}. Leave this empty to keep them.", { names: names.join(", ") })
            : t("They are kept as a secret, and never shown again.")
        }
        placeholder="Authorization: Basic …"
        autoComplete="off"
        spellCheck={false}
        {...form.getInputProps("headers")}
      />
      <Switch
        label={t("Send content too")}
        description={t(
          "The receiver then gets everyone's questions, answers, passages and tool output.",
        )}
        {...form.getInputProps("content", { type: "checkbox" })}
      />
      {attempt && (
        <Text size="sm" c={attempt.problem ? "var(--mantine-color-error)" : "dimmed"}>
          {t("Last export: {{time}}.", { time: formatTime(attempt.at) })} {attempt.problem}
        </Text>
      )}
    </Form>
  );
}

function ReceiverActions() {
  const testing = useMutation({
    mutationFn: () => api.POST("/api/operations/export/test"),
    meta: { success: t("The receiver took the request.") },
  });
  const stopping = useMutation({
    mutationFn: () => api.DELETE("/api/operations/export"),
    meta: { refreshes: [KEY] },
  });
  const askToStop = () =>
    askFirst({
      title: t("Stop exporting traces?"),
      consequence: t("The address and headers are forgotten. The inspector still works."),
      action: t("Stop exporting"),
      onConfirm: () => stopping.mutate(),
    });
  return (
    <>
      <Button variant="default" loading={stopping.isPending} onClick={askToStop}>
        {t("Stop exporting")}
      </Button>
      <Button variant="default" loading={testing.isPending} onClick={() => testing.mutate()}>
        {t("Test")}
      </Button>
    </>
  );
}
