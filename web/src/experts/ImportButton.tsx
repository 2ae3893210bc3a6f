import { Button, FileButton } from "@mantine/core";
import { useMutation, type QueryKey } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRef } from "react";

import { hasStatus } from "@/api/problem";
import { t } from "@/i18n";
import { askFirst, openDialog } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";

interface Props {
  accept: string;
  send: (file: File, replace: boolean) => Promise<unknown>;
  refreshes: QueryKey[];
}

/** A name that is taken is replaced only after asking. A fault stays up until it has been read. */
export function ImportButton({ accept, send, refreshes }: Props) {
  const forget = useRef<() => void>(null);
  const importing = useMutation({
    mutationFn: ({ file, replace }: { file: File; replace: boolean }) => send(file, replace),
    onError(error, { file, replace }) {
      if (replace || !hasStatus(error, 409))
        return openDialog(t("Nothing was imported"), <Failure error={error} />);
      askFirst({
        title: t("Replace what you have?"),
        consequence: error.message,
        action: t("Replace"),
        onConfirm: () => importing.mutate({ file, replace: true }),
      });
    },
    meta: { refreshes, showsError: true },
  });
  const choose = (file: File | null) => {
    if (file) importing.mutate({ file, replace: false });
    forget.current?.();
  };
  return (
    <FileButton accept={accept} resetRef={forget} onChange={choose}>
      {(opener) => (
        <Button
          variant="default"
          leftSection={<Upload />}
          loading={importing.isPending}
          {...opener}
        >
          {t("Import")}
        </Button>
      )}
    </FileButton>
  );
}
