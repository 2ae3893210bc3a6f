import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";

import { addFiles, COLLECTIONS } from "@/api/collections";
import { DOCUMENTS } from "@/api/documents";
import { t } from "@/i18n";
import { useDraft } from "@/session/drafts";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

export function NewDocument({ collectionId }: { collectionId: string }) {
  const [name, setName] = useInputState("");
  const [text, setText] = useDraft(`document.${collectionId}`);
  const path = /\.(md|markdown|txt)$/i.test(name.trim()) ? name.trim() : `${name.trim()}.md`;
  const saving = useMutation({
    mutationFn: () => addFiles(collectionId, [{ path, file: new Blob([text]) }]),
    onSuccess() {
      setText("");
      closeDialog();
    },
    meta: { refreshes: [COLLECTIONS, DOCUMENTS], showsError: true },
  });
  return (
    <Form
      saving={saving}
      action={t("Add")}
      disabled={!name.trim() || !text.trim()}
      onSubmit={saving.mutate}
    >
      <TextInput
        label={t("Name")}
        description={t("A name that is already taken makes a new revision of that document.")}
        placeholder="notes.md"
        data-autofocus
        value={name}
        onChange={setName}
      />
      <Textarea
        label={t("Text, in Markdown")}
        autosize
        minRows={10}
        maxRows={20}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    </Form>
  );
}
