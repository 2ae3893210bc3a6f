/** Text that is typed but not yet sent. It outlives a reload, and goes at sign-out. */
import { useState } from "react";

const PREFIX = "stepwell.draft.";

export function useDraft(name: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => localStorage.getItem(PREFIX + name) ?? "");
  const change = (next: string) => {
    setText(next);
    try {
      if (next) localStorage.setItem(PREFIX + name, next);
      else localStorage.removeItem(PREFIX + name);
    } catch {
      // The browser's storage is full. The text is still on the screen.
    }
  };
  return [text, change];
}

export function forgetDrafts() {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith(PREFIX)) localStorage.removeItem(name);
  }
}
