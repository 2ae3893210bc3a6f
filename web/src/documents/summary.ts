import type { Document } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes, formatTime } from "@/i18n/format";

export function summaryOf({ size, chunks, members, updated_at }: Document): string {
  const contents = members
    ? t("{{count}} files inside", { count: members })
    : chunks > 0 && t("{{count}} chunks", { count: chunks });
  return [formatBytes(size), contents, formatTime(updated_at)].filter(Boolean).join(" · ");
}
