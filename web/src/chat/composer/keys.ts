type Keystroke = Pick<KeyboardEvent, "key" | "keyCode" | "shiftKey" | "isComposing">;

/** Safari ends the composition before it reports the Enter that ended it, and leaves only this. */
const INPUT_METHOD = 229;

export function belongsToInputMethod(event: Keystroke): boolean {
  return event.isComposing || event.keyCode === INPUT_METHOD;
}

export function sends(event: Keystroke): boolean {
  return event.key === "Enter" && !event.shiftKey && !belongsToInputMethod(event);
}
