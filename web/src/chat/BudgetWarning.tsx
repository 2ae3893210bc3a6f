import { Alert } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Wallet } from "lucide-react";

import { myBudgetQuery } from "@/api/instance";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatMoney } from "@/i18n/format";

export function BudgetWarning() {
  const { data: budget } = useQuery(myBudgetQuery);
  const warning = budget && warningFor(budget);
  if (!warning) return null;
  const stopped = [budget.level, budget.instance_level].includes("stopped");
  return (
    <Alert color={stopped ? "red" : "yellow"} icon={<Wallet />} p="xs" mb="xs">
      {warning}
    </Alert>
  );
}

function warningFor({ level, instance_level, spent, limit, currency }: Schemas["MyBudget"]) {
  if (level === "stopped")
    return t("Your budget for this month is spent. Ask an admin to raise it.");
  if (instance_level === "stopped")
    return t("The team's budget for this month is spent. An admin can raise it.");
  if (level === "warning") {
    return t("You have used {{spent}} of your {{limit}} for this month.", {
      spent: formatMoney(spent, currency),
      limit: formatMoney(limit ?? 0, currency),
    });
  }
  return instance_level === "warning"
    ? t("The team has used over 80% of this month's budget.")
    : undefined;
}
