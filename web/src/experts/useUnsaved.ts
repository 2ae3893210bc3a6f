import { useDraft } from "@/session/drafts";

/** Edits that are typed but not saved. They outlive a reload, or a look at another screen. */
export function useUnsaved<T extends object>(name: string) {
  const [text, setText] = useDraft(name);
  const edits = JSON.parse(text || "{}") as Partial<T>;
  return {
    edits,
    any: text !== "",
    change: (more: Partial<T>) => setText(JSON.stringify({ ...edits, ...more })),
    clear: () => setText(""),
  };
}
