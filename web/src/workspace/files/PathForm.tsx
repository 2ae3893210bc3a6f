import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";

import { FILES } from "@/api/files";
import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { nameOf } from "./paths";

interface Props {
  initial: string;
  action: string;
  save: (path: string) => Promise<unknown>;
}

export function PathForm({ initial, action, save }: Props) {
  const [path, setPath] = useInputState(initial);
  const saving = useMutation({
    mutationFn: () => save(path.trim()),
    onSuccess: closeDialog,
    meta: { refreshes: [FILES], showsError: true },
  });
  return (
    <Form saving={saving} action={action} disabled={!nameOf(path).trim()} onSubmit={saving.mutate}>
      <TextInput
        label={t("Path")}
        description={t("Put / between folders. Those that are missing are made.")}
        data-autofocus
        autoCapitalize="off"
        spellCheck={false}
        value={path}
        onChange={setPath}
      />
    </Form>
  );
}
