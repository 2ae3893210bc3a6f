/** A file's text as the editor holds it, with what must be put back for the same bytes. */
export interface Decoded {
  text: string;
  marked: boolean;
  newline: "\n" | "\r\n";
}

const BYTE_ORDER_MARK = "\uFEFF";

/** Null unless it is UTF-8 text: saving anything else from an editor would ruin it. */
export function decode(bytes: AllowSharedBufferSource): Decoded | null {
  let whole;
  try {
    whole = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
  if (whole.includes("\0")) return null;
  const marked = whole.startsWith(BYTE_ORDER_MARK);
  return {
    text: whole.slice(Number(marked)).replace(/\r\n?/g, "\n"),
    marked,
    newline: whole.includes("\r\n") ? "\r\n" : "\n",
  };
}

export function encode({ text, marked, newline }: Decoded): Blob {
  return new Blob([marked ? BYTE_ORDER_MARK : "", text.replaceAll("\n", newline)]);
}
