import { useState } from "react";

import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { PeoplePicker } from "@/ui/PeoplePicker";

import { useConversationChange } from "./useConversationChange";

export default function ShareConversation({ conversation }: { conversation: Conversation }) {
  const [members, setMembers] = useState(conversation.members);
  const saving = useConversationChange(conversation.id);
  return (
    <Form saving={saving} onSubmit={() => saving.mutate({ members })}>
      <PeoplePicker
        label={t("People")}
        description={t(
          "They can read the whole conversation and write in it. They also need access to its collections.",
        )}
        value={members}
        onChange={setMembers}
      />
    </Form>
  );
}
