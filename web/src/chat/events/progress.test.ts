import { expect, test } from "vitest";

import type { TaskEvent, TaskStatus } from "@/api/types";

import { advance, UNSTARTED, workAndAnswer } from "./progress";

const delta = (round: number, text: string): TaskEvent => ({ type: "delta", round, text });
const call = (type: "tool_start" | "approval", call_id: string): TaskEvent => ({
  type,
  call_id,
  name: "look",
  args: {},
  reason: "",
});
const done = (status: TaskStatus, answer: string): TaskEvent => ({
  type: "done",
  status,
  answer,
  citations: [],
  usage: { input_tokens: 1, output_tokens: 1, cost: null, estimated: false },
  error: null,
  trace_id: "t",
});

function after(...events: TaskEvent[]) {
  return events.reduce((progress, event, index) => advance(progress, index + 1, event), UNSTARTED);
}

test("what a turn exhibited outlasts the reset of a round and the end of the run", () => {
  const card: TaskEvent = { type: "card", kind: "item", catalog_id: "c", items: [] };
  const progress = after(card, delta(2, "a"), { type: "reset", round: 2 }, done("stopped", ""));
  expect(progress.exhibits).toEqual([card]);
});

test("an event that comes twice counts once", () => {
  const once = after(delta(1, "a"), delta(1, "b"));
  expect(workAndAnswer(advance(once, 2, delta(1, "b"))).answer).toBe("ab");
});

test("a reset drops the text and reasoning of its round, and of no other", () => {
  const progress = after(
    delta(1, "kept"),
    call("tool_start", "a"),
    { type: "reasoning", round: 2, text: "hm" },
    delta(2, "lost"),
    { type: "reset", round: 2 },
    delta(2, "again"),
  );
  const { work, answer } = workAndAnswer(progress);
  expect(work).toMatchObject([{ text: "kept" }, { kind: "tool" }]);
  expect(answer).toBe("again");
});

test("the checked answer replaces what was streamed", () => {
  const progress = after(delta(1, "Yes [1]."), done("completed", "Yes [2]."));
  expect(workAndAnswer(progress)).toEqual({ work: [], answer: "Yes [2]." });
});

test("a resumed task streams on from its stopped text", () => {
  const progress = after(
    delta(1, "One"),
    done("stopped", "One"),
    { type: "status", status: "running" },
    delta(1, " two"),
  );
  expect(workAndAnswer(progress).answer).toBe("One two");
});

test("words before a call that waits are shown once", () => {
  const progress = after(
    delta(1, "I'll look."),
    call("approval", "a"),
    done("waiting", "I'll look."),
  );
  expect(workAndAnswer(progress)).toMatchObject({
    work: [{ text: "I'll look." }, { state: "asking" }],
    answer: "",
  });
});

test("answering one of two approvals leaves the other asking", () => {
  const { parts } = after(
    call("approval", "a"),
    call("approval", "b"),
    call("tool_start", "a"),
    { type: "tool_log", call_id: "a", text: "half" },
    { type: "tool_end", call_id: "a", ok: true, output: "found" },
  );
  expect(parts).toMatchObject([
    { id: "a", state: "succeeded", log: ["half"], output: "found" },
    { id: "b", state: "asking" },
  ]);
});

test("a call that was running when the task stopped no longer looks busy", () => {
  expect(after(call("tool_start", "a"), done("stopped", "")).parts).toMatchObject([
    { state: "interrupted" },
  ]);
});

test("an unknown kind of event is counted and passed over", () => {
  expect(after({ type: "novelty" } as unknown as TaskEvent)).toEqual({ ...UNSTARTED, lastId: 1 });
});
