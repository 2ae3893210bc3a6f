import type { Message } from "@/api/types";

/** A question, with its answer once the task has rested with one. */
export interface Exchange {
  question: Message;
  answer?: Message;
}

export function exchangesOf(newestFirst: readonly Message[]): Exchange[] {
  const answers = new Map(
    newestFirst
      .filter(({ role }) => role === "assistant")
      .map((message) => [message.task_id, message]),
  );
  return newestFirst
    .filter(({ role }) => role === "user")
    .map((question) => ({ question, answer: answers.get(question.task_id) }))
    .reverse();
}
