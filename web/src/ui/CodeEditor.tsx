import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { useComputedColorScheme } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import { useMemo } from "react";

import classes from "./CodeEditor.module.css";

interface Props {
  value: string;
  /** Absent where the text can only be read. */
  onChange?: (value: string) => void;
  /** Its extension chooses the colours. */
  path: string;
  label: string;
  /** As tall as its text and with no line numbers, instead of filling its parent. */
  compact?: boolean;
  autoFocus?: boolean;
}

const FULL = { foldGutter: false, autocompletion: false };
const COMPACT = { ...FULL, lineNumbers: false, highlightActiveLine: false };

/** Import it through `lazy`: it is large. Tab leaves it, as it leaves any field. */
export default function CodeEditor({ value, onChange, path, label, compact, autoFocus }: Props) {
  const language = LanguageDescription.matchFilename(languages, path);
  const { data: grammar } = useQuery({
    queryKey: ["grammar", language?.name],
    queryFn: () => language?.load() ?? null,
    staleTime: Infinity,
    structuralSharing: false,
  });
  const extensions = useMemo(
    () => [
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      grammar ?? [],
    ],
    [grammar, label],
  );
  return (
    <CodeMirror
      className={classes.editor}
      theme={useComputedColorScheme()}
      height={compact ? undefined : "100%"}
      basicSetup={compact ? COMPACT : FULL}
      indentWithTab={false}
      autoFocus={autoFocus}
      extensions={extensions}
      readOnly={!onChange}
      value={value}
      onChange={onChange}
    />
  );
}
