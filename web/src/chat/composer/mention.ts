/** A word that is being typed after `@` or `/`. */
export interface Mention {
  trigger: "@" | "/";
  query: string;
  start: number;
  end: number;
}

// The server reads `/name` only at the start of a message, where several may follow each other.
const SKILL = /^\s*(?:\/[\w-]+\s+)*\/([\w-]*)$/;
// Not in an e-mail address. Chinese has no spaces, so any other character may come before.
const NAME = /(?<![\w.+-])[@＠]([^\s@＠]*)$/;

export function mentionAt(text: string, caret: number): Mention | undefined {
  const before = text.slice(0, caret);
  const skill = SKILL.exec(before)?.[1];
  const query = skill ?? NAME.exec(before.slice(-80))?.[1];
  if (query === undefined) return undefined;
  return {
    trigger: skill === undefined ? "@" : "/",
    query,
    start: caret - query.length - 1,
    end: caret,
  };
}
