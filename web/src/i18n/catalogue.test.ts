import { expect, test } from "vitest";

import singulars from "./en";
import chinese from "./zh-CN";

const slotsOf = (text: string) => text.match(/{{\w+}}/g)?.toSorted() ?? [];

test("each translation has the slots of its phrase", () => {
  for (const [phrase, translation] of Object.entries(chinese))
    expect(slotsOf(translation), phrase).toEqual(slotsOf(phrase));
});

test("each singular belongs to a phrase", () => {
  const phrases = Object.keys(singulars).map((key) => key.replace(/_one$/, ""));
  expect(phrases.filter((phrase) => !(phrase in chinese))).toEqual([]);
});
