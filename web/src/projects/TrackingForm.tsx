import { Select, SimpleGrid, TagsInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import type { Conversation } from "@/api/types";
import { useConversationChange } from "@/chat/useConversationChange";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";

import { choices, SEVERITIES, STATUSES, usePeople } from "./labels";

export default function TrackingForm({ conversation }: { conversation: Conversation }) {
  const form = useForm({ initialValues: conversation.tracking });
  const saving = useConversationChange(conversation.id);
  const people = usePeople([conversation.owner_id, ...conversation.members]);
  const disabled = !conversation.can_write;
  const choice = { clearable: true, disabled };
  return (
    <Form
      saving={saving}
      disabled={disabled}
      onSubmit={() => saving.mutate({ tracking: form.values })}
    >
      <SimpleGrid cols={2}>
        <Select
          label={t("Status")}
          data={choices(STATUSES)}
          {...choice}
          {...form.getInputProps("status")}
        />
        <Select
          label={t("Severity")}
          data={choices(SEVERITIES)}
          {...choice}
          {...form.getInputProps("severity")}
        />
      </SimpleGrid>
      <Select label={t("Owner")} data={people} {...choice} {...form.getInputProps("owner_id")} />
      <TagsInput
        label={t("Tags")}
        maxTags={20}
        maxLength={40}
        disabled={disabled}
        {...form.getInputProps("tags")}
      />
    </Form>
  );
}
