import { expect, test } from "vitest";

import { decode, encode } from "./text";

test.each(["", "a\nb\n", "\uFEFF名,价\r\n😀,2\r\n"])("%j is saved as it was read", async (text) => {
  const bytes = new TextEncoder().encode(text);
  const decoded = decode(bytes)!;
  expect(decoded.text).not.toMatch(/[\r\uFEFF]/);
  expect(new Uint8Array(await encode(decoded).arrayBuffer())).toEqual(bytes);
});

test.each([
  ["GBK", [0xc3, 0xfb, 0xb3, 0xc6]],
  ["UTF-16 with no mark", [0x61, 0, 0x62, 0]],
])("%s is not offered for editing", (_, bytes) => {
  expect(decode(new Uint8Array(bytes))).toBeNull();
});
