import { expect, test } from "vitest";

import { isClutter } from "@/ui/picked";

import { batchesOf } from "./batches";

const picked = (size: number, index: number) => ({
  path: `folder/${index}.md`,
  file: { size } as File,
});

test("every file is sent once, and no request passes the server's limits", () => {
  let seed = 3;
  const size = () => Math.floor(10 ** (((seed = (seed * 48271) % 2147483647) % 700) / 100));
  const files = Array.from({ length: 3_000 }, (_, index) =>
    picked(index < 500 ? 10 : size(), index),
  );
  const batches = batchesOf(files);

  const sent = batches.flatMap((batch) => batch.files.map(({ path }) => path));
  expect(sent.toSorted()).toEqual(files.map(({ path }) => path).toSorted());
  for (const batch of batches.filter(({ route }) => route === "multipart")) {
    expect(batch.files.length).toBeLessThanOrEqual(100);
    expect(batch.files.reduce((sum, { file }) => sum + file.size, 0)).toBeLessThan(4_000_000);
  }
});

test("small files share a request around a large one", () => {
  const batches = batchesOf([10, 4_000_000, 10].map(picked));
  expect(batches.map(({ route, files }) => [route, files.length])).toEqual([
    ["multipart", 2],
    ["presigned", 1],
  ]);
});

test("what systems and editors leave in a folder is clutter", () => {
  expect(["a/.DS_Store", "a/.git/config", "a/.env", "a/~$plan.docx"].every(isClutter)).toBe(true);
  expect(["a/v1.2/notes.md", "报告.docx"].some(isClutter)).toBe(false);
});
