import { Group, Switch, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/types";
import { SetupControls } from "@/chat/attachments/SetupControls";
import { t } from "@/i18n";
import type { Setup } from "@/shell/features";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Section";

import { SCHEDULES, type Schedule } from "./api";
import { rhythmOf, timingOf } from "./rhythm";
import { TimingFields } from "./TimingFields";

interface Props {
  schedule?: Schedule;
  save: (fields: Schemas["NewSchedule"]) => Promise<unknown>;
  aside?: ReactNode;
}

export function ScheduleForm({ schedule, save, aside }: Props) {
  const form = useForm({ initialValues: valuesOf(schedule) });
  const { setup, rhythm, ...fields } = form.values;
  const timing = timingOf(rhythm);
  const saving = useMutation({
    // A single run's time may have passed, and would be refused if it were sent again.
    mutationFn: () =>
      save({ ...fields, ...setup, ...(schedule && !form.isDirty("rhythm") ? {} : timing) }),
    onSuccess: () => form.resetDirty(),
    meta: { refreshes: [SCHEDULES], showsError: true, success: schedule && t("Saved") },
  });
  return (
    <Form
      saving={saving}
      onSubmit={saving.mutate}
      action={schedule ? t("Save") : t("Create")}
      disabled={!timing || !fields.prompt.trim()}
      aside={aside}
    >
      <Section title={t("What to do")}>
        <TextInput
          label={t("Name")}
          placeholder={t("The prompt's first words")}
          maxLength={200}
          {...form.getInputProps("name")}
        />
        <Textarea
          label={t("Prompt")}
          description={t("Each run is told when the one before began, and what it answered.")}
          autosize
          minRows={4}
          maxRows={16}
          {...form.getInputProps("prompt")}
        />
        <Group gap={4}>
          <SetupControls value={setup} onChange={(to) => form.setFieldValue("setup", to)} />
        </Group>
        <Switch
          label={t("Wait for my approval when a tool asks for it")}
          description={t("Otherwise the call is denied. No further run starts while one waits.")}
          {...form.getInputProps("wait_for_approval", { type: "checkbox" })}
        />
      </Section>
      <Section title={t("When")}>
        <TimingFields value={rhythm} onChange={(to) => form.setFieldValue("rhythm", to)} />
      </Section>
    </Form>
  );
}

function valuesOf(schedule?: Schedule) {
  const { name = "", prompt = "", wait_for_approval = false } = schedule ?? {};
  const { collections = [], pins = [], retrieval_mode = null } = schedule ?? {};
  const { expert, catalogs, project_id, language } = schedule ?? {};
  const setup: Setup = {
    collections,
    pins,
    retrieval_mode,
    expert,
    catalogs,
    project_id,
    language,
  };
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const rhythm = rhythmOf(schedule ?? { cron: "0 9 * * 1", timezone });
  return { name, prompt, wait_for_approval, setup, rhythm };
}
