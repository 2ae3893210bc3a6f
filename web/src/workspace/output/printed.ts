import type { Output } from "../sandbox";

/** Adds an output. Text that continues the same stream joins it. */
export function appended(outputs: readonly Output[], output: Output): Output[] {
  const last = outputs.at(-1);
  if (output.type === "stream" && last?.type === "stream" && last.name === output.name)
    return outputs.with(-1, { ...last, text: last.text + output.text });
  return [...outputs, output];
}

/** Text as a terminal leaves it, where a progress bar goes back and writes over its line. */
export function overwritten(text: string): string {
  return text
    .split("\n")
    .map((line) => line.split("\r").reduce((shown, next) => next + shown.slice(next.length)))
    .join("\n");
}
