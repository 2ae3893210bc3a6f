import { Textarea } from "@mantine/core";
import { lazy, Suspense, useRef, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";

import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import type { Steer } from "./Choices";
import { belongsToInputMethod, sends } from "./keys";
import { mentionAt, type Mention } from "./mention";
import type { Choice } from "./useChoices";

const Choices = lazy(() => import("./Choices"));

interface Props {
  text: string;
  onText: (text: string) => void;
  readOnly: boolean;
  setup: SetupProps;
  onSend: () => void;
  onFiles: (files: File[]) => void;
}

export function MessageBox({ text, onText, readOnly, setup, onSend, onFiles }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const steer = useRef<Steer>(null);
  const [mention, setMention] = useState<Mention>();

  function choose({ start, end }: Mention, choice: Choice) {
    flushSync(() => {
      onText(text.slice(0, start) + choice.text + text.slice(end));
      setMention(undefined);
    });
    box.current?.setSelectionRange(start + choice.text.length, start + choice.text.length);
    if (choice.setup) setup.onChange?.(choice.setup);
  }

  function press(event: KeyboardEvent) {
    if (belongsToInputMethod(event.nativeEvent)) return;
    if (!event.shiftKey && steer.current?.(event.key)) return event.preventDefault();
    if (/^(Escape|Enter|Arrow|Home|End)/.test(event.key)) setMention(undefined);
    if (!sends(event.nativeEvent)) return;
    event.preventDefault();
    onSend();
  }

  return (
    <>
      {mention && (
        <Suspense>
          <Choices
            mention={mention}
            setup={setup}
            box={box}
            steer={steer}
            onChoose={(choice) => choose(mention, choice)}
          />
        </Suspense>
      )}
      <Textarea
        ref={box}
        aria-label={t("Message")}
        placeholder={t("Ask anything. Type @ or / for more")}
        variant="unstyled"
        size="md"
        px={6}
        autosize
        autoFocus={matchMedia("(pointer: fine)").matches}
        maxRows={10}
        value={text}
        readOnly={readOnly}
        onChange={({ currentTarget: { value, selectionEnd } }) => {
          onText(value);
          setMention(mentionAt(value, selectionEnd));
        }}
        onKeyDown={press}
        onBlur={() => setMention(undefined)}
        onPaste={({ clipboardData }) => {
          // Office programs copy a picture of the text along with it. The text is what is meant.
          if (clipboardData.files.length && !clipboardData.getData("text/plain"))
            onFiles([...clipboardData.files]);
        }}
      />
    </>
  );
}
