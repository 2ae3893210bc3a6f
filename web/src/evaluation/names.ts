import type { Schemas } from "@/api/types";
import { language, type Phrase } from "@/i18n";

export type Figure = "score" | "pass_rate" | Schemas["Mark"]["of"];
export type Reason = NonNullable<Schemas["Feedback"]["reason"]>;

export const FIGURES: Record<Figure, Phrase> = {
  score: "Score",
  pass_rate: "Pass rate",
  completion: "Task completion",
  quality: "Output quality",
  process: "Process",
  efficiency: "Efficiency",
  safety: "Safety",
  faithfulness: "Faithfulness",
  answer_relevance: "Answer relevance",
  context_precision: "Context precision",
  context_recall: "Context recall",
};

export const DIMENSIONS = ["completion", "quality", "process", "efficiency", "safety"] as const;
export const METRICS = [
  "faithfulness",
  "answer_relevance",
  "context_precision",
  "context_recall",
] as const;

export const REASONS: Record<Reason, Phrase> = {
  correct: "Correct",
  clear: "Easy to follow",
  well_sourced: "Good sources",
  wrong: "Wrong",
  incomplete: "Incomplete",
  bad_sources: "Bad sources",
  ignored_instructions: "Ignored what I asked",
  unsafe: "Unsafe",
  slow: "Too slow",
  other: "Something else",
};

export const FAULTS: Record<NonNullable<Schemas["CaseResult"]["fault"]>, Phrase> = {
  timeout: "Timed out",
  task: "Task failed",
  setup: "Setup failed",
  judge: "Judge unavailable",
  judge_output: "Judge's reply malformed",
  not_run: "Not run",
};

export function formatScore(score: number | null | undefined, signed = false): string {
  if (score == null) return "–";
  return new Intl.NumberFormat(language(), {
    minimumFractionDigits: 2,
    maximumFractionDigits: 2,
    signDisplay: signed ? "exceptZero" : "auto",
  }).format(score);
}
