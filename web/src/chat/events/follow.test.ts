import { expect, test } from "vitest";

import { Problem } from "@/api/problem";

import { follow } from "./follow";
import { UNSTARTED, workAndAnswer } from "./progress";

const delta = (id: number, text: string) =>
  `id: ${id}\nevent: delta\ndata: ${JSON.stringify({ round: 1, text })}\n\n`;
const completed = (id: number) => `id: ${id}\nevent: status\ndata: {"status":"completed"}\n\n`;

/** Arrives a byte at a time, so that lines and characters are split. */
function trickle(text: string): Response {
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      for (const byte of new TextEncoder().encode(text)) controller.enqueue(Uint8Array.of(byte));
      controller.close();
    },
  });
  return new Response(stream);
}

async function followThrough(...replies: (string | Error)[]) {
  const seen = { askedAfter: [] as number[], connections: [] as boolean[], answer: "" };
  await follow(UNSTARTED, {
    connect(after) {
      const reply = replies[seen.askedAfter.push(after) - 1]!;
      return reply instanceof Error ? Promise.reject(reply) : Promise.resolve(trickle(reply));
    },
    onProgress: (progress) => (seen.answer = workAndAnswer(progress).answer),
    onConnection: (connected) => seen.connections.push(connected),
    signal: new AbortController().signal,
  });
  return seen;
}

test("a stream that is cut inside an event goes on after the last whole one", async () => {
  const seen = await followThrough(
    delta(1, "你好") + delta(2, "，世界").slice(0, -9),
    new Problem("down", 0),
    delta(2, "，世界") + completed(3),
  );
  expect(seen).toEqual({
    askedAfter: [0, 1, 1],
    connections: [true, false, true],
    answer: "你好，世界",
  });
});

test("a task that is gone is not asked for again", async () => {
  await expect(followThrough(new Problem("There is no such task.", 404))).rejects.toThrow(
    "no such task",
  );
});
