/** What a task has done so far, as a pure function of its events. */
import type {
  DoneEvent,
  Exhibit,
  RetrievalEvent,
  TaskEvent,
  TaskStatus,
  UsageEvent,
} from "@/api/types";

export interface Writing {
  kind: "text" | "reasoning";
  round: number;
  text: string;
}

export interface Retrieval {
  kind: "retrieval";
  stages: RetrievalEvent[];
}

export interface ToolCall {
  kind: "tool";
  id: string;
  name: string;
  args: unknown;
  state: "asking" | "running" | "succeeded" | "failed" | "interrupted";
  /** Why it needs approval. */
  reason?: string;
  log: string[];
  output?: string;
}

export type Part = Writing | Retrieval | ToolCall;

export interface Progress {
  lastId: number;
  status: TaskStatus;
  parts: Part[];
  usage: UsageEvent[];
  exhibits: Exhibit[];
  /** How the last run ended. Absent while one is under way. */
  outcome?: DoneEvent;
}

export const UNSTARTED: Progress = {
  lastId: 0,
  status: "queued",
  parts: [],
  usage: [],
  exhibits: [],
};

export function isActive(status: TaskStatus): boolean {
  return status === "queued" || status === "running";
}

export function advance(progress: Progress, id: number, event: TaskEvent): Progress {
  if (id <= progress.lastId) return progress;
  return { ...progress, ...changes(progress, event), lastId: id };
}

function changes(
  { parts, usage, exhibits, outcome }: Progress,
  event: TaskEvent,
): Partial<Progress> {
  switch (event.type) {
    case "status":
      return { status: event.status, outcome: isActive(event.status) ? undefined : outcome };
    case "delta":
      return { parts: written(parts, { kind: "text", round: event.round, text: event.text }) };
    case "reasoning":
      return { parts: written(parts, { kind: "reasoning", round: event.round, text: event.text }) };
    case "reset":
      return { parts: parts.filter((part) => !("round" in part && part.round === event.round)) };
    case "retrieval":
      return { parts: staged(parts, event) };
    case "approval":
      return { parts: called(parts, event, { state: "asking", reason: event.reason }) };
    case "tool_start":
      return { parts: called(parts, event, { state: "running" }) };
    case "tool_log":
      return { parts: amended(parts, event.call_id, ({ log }) => ({ log: [...log, event.text] })) };
    case "tool_end": {
      const state = event.ok ? "succeeded" : "failed";
      return { parts: amended(parts, event.call_id, () => ({ state, output: event.output })) };
    }
    case "artifact":
    case "card":
      return { exhibits: [...exhibits, event] };
    case "usage":
      return { usage: [...usage, event] };
    case "done":
      return {
        status: event.status,
        outcome: event,
        parts: parts.map((part) => settled(part, event.status)),
      };
    default:
      return {}; // A newer server may send kinds that this page doesn't know.
  }
}

function written(parts: Part[], more: Writing): Part[] {
  const at = parts.findLastIndex((part) => part.kind === more.kind && part.round === more.round);
  const earlier = parts[at] as Writing | undefined;
  return earlier ? parts.with(at, { ...more, text: earlier.text + more.text }) : [...parts, more];
}

function staged(parts: Part[], stage: RetrievalEvent): Part[] {
  const last = parts.at(-1);
  if (last?.kind !== "retrieval") return [...parts, { kind: "retrieval", stages: [stage] }];
  return parts.with(-1, { ...last, stages: [...last.stages, stage] });
}

function called(
  parts: Part[],
  { call_id: id, name, args }: { call_id: string; name: string; args: unknown },
  change: Pick<ToolCall, "state" | "reason">,
): Part[] {
  const known = parts.some((part) => part.kind === "tool" && part.id === id);
  if (known) return amended(parts, id, () => change);
  return [...parts, { kind: "tool", id, name, args, log: [], ...change }];
}

function amended(parts: Part[], id: string, change: (call: ToolCall) => Partial<ToolCall>): Part[] {
  return parts.map((part) =>
    part.kind === "tool" && part.id === id ? { ...part, ...change(part) } : part,
  );
}

function settled(part: Part, status: TaskStatus): Part {
  if (part.kind !== "tool" || part.state !== "running") return part;
  return { ...part, state: status === "waiting" ? "running" : "interrupted" };
}

/** Parts the work from the answer: the last round's text, or once it is checked, the checked text. */
export function workAndAnswer({ parts, outcome }: Progress): { work: Part[]; answer: string } {
  const at = parts.findLastIndex((part) => part.kind === "text");
  const text = parts[at] as Writing | undefined;
  const leadsToCalls = parts.slice(at + 1).some((part) => part.kind === "tool");
  if (text && !leadsToCalls)
    return { work: parts.toSpliced(at, 1), answer: outcome?.answer ?? text.text };
  // Words that led up to a call stay in their place above it, and aren't shown twice.
  const checked = outcome?.answer ?? "";
  return { work: parts, answer: text && outcome?.status !== "completed" ? "" : checked };
}
