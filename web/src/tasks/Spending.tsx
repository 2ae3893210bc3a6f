import { useQuery } from "@tanstack/react-query";

import { modelQuery } from "@/api/instance";
import type { Spent } from "@/api/types";
import { t } from "@/i18n";
import { formatMoney, formatNumber } from "@/i18n/format";

/** Tokens, and their cost where the model has a price. */
export function Spending({ usage }: { usage: Spent }) {
  const currency = useQuery(modelQuery).data?.currency;
  const tokens = `${usage.estimated ? "≈ " : ""}${formatNumber(usage.input_tokens + usage.output_tokens)}`;
  const cost = usage.cost && currency ? ` · ${formatMoney(usage.cost, currency)}` : "";
  return t("{{tokens}} tokens", { tokens }) + cost;
}
