import type { Schemas } from "@/api/types";
import { stageName } from "@/documents/Stages";
import { t } from "@/i18n";

export type Span = Schemas["Span"];

export const startOf = (span: Span) => Date.parse(span.started_at);
export const lengthOf = (span: Span) => Date.parse(span.ended_at) - startOf(span);

export function nameOf(span: Span): string {
  switch (span.kind) {
    case "queue":
      return t("Queued");
    case "approval":
      return t("Waiting for approval");
    case "retrieval":
      return stageName(span.name);
    case "prepare":
      return t("Prepare: {{name}}", { name: span.name });
    case "model":
      return span.round
        ? t("Round {{round}}", { round: span.round })
        : t("Model: {{role}}", { role: span.name });
    default:
      return span.name;
  }
}
