import { FileButton, Group, Stack, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ImagePlus, Square } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";

import type { Image } from "@/api/types";
import { t } from "@/i18n";
import { useDraft } from "@/session/drafts";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";

import classes from "./Composer.module.css";
import { MOST_IMAGES, readImage } from "./images";
import { sends } from "./keys";
import { Thumbnails } from "./Thumbnails";

export interface Outgoing {
  content: string;
  images: Image[];
}

interface Props {
  /** The name under which unsent text is kept. */
  draft: string;
  onSend: (message: Outgoing) => Promise<unknown>;
  /** Given while there is a task to stop. */
  onStop?: () => void;
  /** Controls for what the conversation draws on. */
  children: ReactNode;
}

export function Composer({ draft, onSend, onStop, children }: Props) {
  const [text, setText] = useDraft(draft);
  const [images, setImages] = useState<Image[]>([]);
  const resetPicker = useRef<() => void>(null);

  const attaching = useMutation({
    async mutationFn(files: File[]) {
      if (images.length + files.length > MOST_IMAGES) {
        throw new Error(t("A message takes up to {{count}} images.", { count: MOST_IMAGES }));
      }
      return Promise.all(files.map(readImage));
    },
    onSuccess: (added) => setImages((earlier) => [...earlier, ...added]),
    onSettled: () => resetPicker.current?.(),
  });
  // The box empties only once the server has the message, so a failure loses nothing.
  const sending = useMutation({
    mutationFn: onSend,
    onSuccess() {
      setText("");
      setImages([]);
    },
    meta: { showsError: true },
  });

  const empty = !text.trim() && !images.length;
  const ready = !empty && !sending.isPending && !attaching.isPending;
  const submit = () => ready && sending.mutate({ content: text.trim(), images });

  return (
    <Stack gap="xs">
      <Failure error={sending.error} retry={submit} />
      <div
        className={classes.box}
        onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
        onDrop={(event) => {
          if (!event.dataTransfer.files.length) return;
          event.preventDefault();
          attaching.mutate([...event.dataTransfer.files]);
        }}
      >
        <Thumbnails images={images} onChange={setImages} />
        <Textarea
          aria-label={t("Message")}
          placeholder={t("Ask anything")}
          variant="unstyled"
          size="md"
          px={6}
          autosize
          autoFocus={matchMedia("(pointer: fine)").matches}
          maxRows={10}
          value={text}
          readOnly={sending.isPending}
          onChange={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (!sends(event.nativeEvent)) return;
            event.preventDefault();
            submit();
          }}
          onPaste={({ clipboardData }) => {
            // Office programs copy a picture of the text along with it. The text is what is meant.
            if (clipboardData.files.length && !clipboardData.getData("text/plain")) {
              attaching.mutate([...clipboardData.files]);
            }
          }}
        />
        <Group gap={4} wrap="nowrap" align="flex-end">
          <Group gap={4} flex={1} miw={0}>
            <FileButton
              accept="image/*"
              multiple
              resetRef={resetPicker}
              onChange={attaching.mutate}
            >
              {(props) => (
                <IconButton
                  icon={ImagePlus}
                  label={t("Attach images")}
                  size={30}
                  loading={attaching.isPending}
                  {...props}
                />
              )}
            </FileButton>
            {children}
          </Group>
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
