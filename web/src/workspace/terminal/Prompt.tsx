import { Textarea } from "@mantine/core";
import { CornerDownLeft, Square } from "lucide-react";
import { useState, type KeyboardEvent } from "react";

import { belongsToInputMethod, sends } from "@/chat/composer/keys";
import { t } from "@/i18n";
import { IconButton } from "@/ui/IconButton";

interface Props {
  history: string[];
  onRun: (command: string) => void;
  /** Given while a command runs. */
  onInterrupt?: () => void;
}

/** Enter runs, Shift+Enter adds a line, the arrows recall, and Ctrl+C interrupts. */
export function Prompt({ history, onRun, onInterrupt }: Props) {
  const [typed, setTyped] = useState("");
  const [back, setBack] = useState(0);
  const command = (back ? history.at(-back) : undefined) ?? typed;

  function write(text: string) {
    setTyped(text);
    setBack(0);
  }
  function run() {
    if (onInterrupt || !command.trim()) return;
    onRun(command);
    write("");
  }
  function press(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, ctrlKey, nativeEvent } = event;
    const { selectionStart, selectionEnd } = event.currentTarget;
    if (belongsToInputMethod(nativeEvent)) return;
    if (sends(nativeEvent)) run();
    else if (key === "c" && ctrlKey && selectionStart === selectionEnd) onInterrupt?.();
    else if (key === "ArrowUp" && !command.slice(0, selectionStart).includes("\n"))
      setBack(Math.min(back + 1, history.length));
    else if (key === "ArrowDown" && !command.includes("\n", selectionEnd))
      setBack(Math.max(back - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <>
      <Textarea
        aria-label={t("Command")}
        placeholder="ls -l"
        leftSection="$"
        variant="unstyled"
        flex={1}
        autosize
        maxRows={8}
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        value={command}
        onChange={(event) => write(event.currentTarget.value)}
        onKeyDown={press}
      />
      {onInterrupt ? (
        <IconButton icon={Square} label={t("Interrupt")} hint="Ctrl+C" onClick={onInterrupt} />
      ) : (
        <IconButton icon={CornerDownLeft} label={t("Run")} onClick={run} />
      )}
    </>
  );
}
