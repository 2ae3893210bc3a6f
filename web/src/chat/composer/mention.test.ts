import { expect, test } from "vitest";

import { mentionAt } from "./mention";

test.each([
  ["@", "@"],
  ["Compare @lease.pdf", "@lease.pdf"],
  ["总结＠合同", "@合同"],
  ["/", "/"],
  ["/five-whys /sta", "/sta"],
  ["Write to ann@example.com", undefined],
  ["Look in /var", undefined],
  ["/var/log", undefined],
  ["@done already", undefined],
])("at the end of %j the picker looks for %j", (text, sought) => {
  const mention = mentionAt(text, text.length);
  expect(mention && mention.trigger + mention.query).toBe(sought);
});
