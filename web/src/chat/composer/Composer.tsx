import { FileButton, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { useRef } from "react";

import { t } from "@/i18n";
import { useDraft } from "@/session/drafts";
import type { SetupProps } from "@/shell/features";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";
import { pickedFrom } from "@/ui/picked";
import { useFileDrop } from "@/ui/useFileDrop";

import { SetupControls } from "../attachments/SetupControls";
import type { Outgoing } from "../useDelivery";
import classes from "./Composer.module.css";
import { EnclosedFiles } from "./EnclosedFiles";
import { MessageBox } from "./MessageBox";
import { Thumbnails } from "./Thumbnails";
import { NONE, useEnclosures } from "./useEnclosures";

interface Props {
  /** The name under which unsent text is kept. */
  draft: string;
  setup: SetupProps;
  onSend: (message: Outgoing) => Promise<unknown>;
  /** Given while there is a task to stop. */
  onStop?: () => void;
}

export function Composer({ draft, setup, onSend, onStop }: Props) {
  const [text, setText] = useDraft(draft);
  const { enclosures, setEnclosures, adding } = useEnclosures();
  const { images, files } = enclosures;
  const drop = useFileDrop(adding.mutate, { anywhere: true });
  // The box empties only once the server has the message, so a failure loses nothing.
  const sending = useMutation({
    mutationFn: onSend,
    onSuccess() {
      setText("");
      setEnclosures(NONE);
    },
    meta: { showsError: true },
  });

  const empty = !text.trim() && !images.length && !files.length;
  const ready = !empty && !sending.isPending && !adding.isPending;
  const submit = () => ready && sending.mutate({ content: text.trim(), images, files });
  const add = (chosen: File[]) => adding.mutate(chosen.map(pickedFrom));

  return (
    <Stack gap="xs">
      <Failure error={sending.error} retry={submit} />
      <div className={classes.box} {...drop}>
        <Thumbnails images={images} onChange={(images) => setEnclosures({ images, files })} />
        <EnclosedFiles files={files} onChange={(files) => setEnclosures({ images, files })} />
        <MessageBox
          text={text}
          onText={setText}
          readOnly={sending.isPending}
          setup={setup}
          onSend={submit}
          onFiles={add}
        />
        <Group gap={4} wrap="nowrap" align="flex-end">
          <div className={classes.controls}>
            <AttachButton busy={adding.isPending} onFiles={add} />
            <SetupControls {...setup} />
          </div>
          {onStop && (
            <IconButton
              icon={Square}
              label={t("Stop")}
              variant="default"
              size={32}
              radius="xl"
              onClick={onStop}
            />
          )}
          {(!onStop || !empty) && (
            <IconButton
              icon={ArrowUp}
              label={t("Send")}
              variant="filled"
              color="well"
              size={32}
              radius="xl"
              disabled={empty}
              loading={sending.isPending}
              onClick={submit}
            />
          )}
        </Group>
      </div>
    </Stack>
  );
}

function AttachButton({ busy, onFiles }: { busy: boolean; onFiles: (files: File[]) => void }) {
  const reset = useRef<() => void>(null);
  const pick = (files: File[]) => {
    onFiles(files);
    reset.current?.();
  };
  return (
    <FileButton multiple resetRef={reset} onChange={pick}>
      {(props) => (
        <IconButton
          icon={Paperclip}
          label={t("Attach files")}
          size={30}
          loading={busy}
          {...props}
        />
      )}
    </FileButton>
  );
}
