import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";

import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";

import { useConversationChange } from "./useConversationChange";

export function RenameConversation({ conversation }: { conversation: Conversation }) {
  const [title, setTitle] = useInputState(conversation.title);
  const saving = useConversationChange(conversation.id);
  return (
    <Form saving={saving} disabled={!title.trim()} onSubmit={() => saving.mutate({ title })}>
      <TextInput
        label={t("Title")}
        data-autofocus
        maxLength={200}
        value={title}
        onChange={setTitle}
      />
    </Form>
  );
}
