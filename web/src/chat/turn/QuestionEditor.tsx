import { Button, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";

import { queryClient } from "@/api/cache";
import { messageList, sendMessage } from "@/api/conversations";
import { useIdempotencyKey } from "@/api/idempotency";
import { imagesQuery } from "@/api/tasks";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";

import { belongsToInputMethod, sends } from "../composer/keys";
import type { TurnProps } from "./Turn";

export function QuestionEditor({
  conversationId,
  question,
  last,
  onClose,
}: TurnProps & { onClose: () => void }) {
  const [content, setContent] = useInputState(question.content);
  const idempotency = useIdempotencyKey();
  const sending = useMutation({
    async mutationFn() {
      const images = question.image_count
        ? await queryClient.fetchQuery(imagesQuery(question.task_id))
        : [];
      await sendMessage(
        conversationId,
        { content, images, replaces: question.task_id },
        idempotency.keyFor(content),
      );
    },
    meta: { refreshes: [messageList(conversationId).queryKey], showsError: true },
  });
  return (
    <Form
      saving={sending}
      action={t("Resend")}
      onSubmit={sending.mutate}
      aside={
        <Button variant="default" onClick={onClose}>
          {t("Cancel")}
        </Button>
      }
    >
      <Textarea
        aria-label={t("Edit and resend")}
        description={last ? undefined : t("Sending replaces this message and everything after it.")}
        autosize
        autoFocus
        maxRows={12}
        value={content}
        onChange={setContent}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !belongsToInputMethod(event.nativeEvent)) onClose();
          if (!sends(event.nativeEvent)) return;
          event.preventDefault();
          sending.mutate();
        }}
      />
    </Form>
  );
}
