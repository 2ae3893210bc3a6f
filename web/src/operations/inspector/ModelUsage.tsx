import { Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { modelQuery } from "@/api/instance";
import { t } from "@/i18n";
import { formatMoney, formatNumber } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";

import type { Span } from "./spans";

type Call = NonNullable<Span["usage"]>;

/** A task's model calls, added up for each role and model. */
export function ModelUsage({ calls }: { calls: Call[] }) {
  const currency = useQuery(modelQuery).data?.currency;
  const groups = new Map<string, Call[]>();
  for (const call of calls) {
    const label = `${call.role} · ${call.model}`;
    groups.set(label, [...(groups.get(label) ?? []), call]);
  }
  return (
    <DataTable
      headings={[t("Model"), t("Calls"), t("Input"), t("Output"), t("Cost")]}
      minWidth={320}
    >
      {[...groups].map(([label, group]) => {
        const sum = (field: "input_tokens" | "output_tokens" | "cost") =>
          group.reduce((total, call) => total + (call[field] ?? 0), 0);
        const about = group.some((call) => call.estimated) ? "≈ " : "";
        const priced = currency && group.some((call) => call.cost !== null);
        return (
          <Table.Tr key={label} fz="xs">
            <Table.Td>
              <Text size="xs" style={{ overflowWrap: "anywhere" }}>
                {label}
              </Text>
            </Table.Td>
            <Table.Td>{group.length}</Table.Td>
            <Table.Td>{about + formatNumber(sum("input_tokens"))}</Table.Td>
            <Table.Td>{about + formatNumber(sum("output_tokens"))}</Table.Td>
            <Table.Td>{priced ? formatMoney(sum("cost"), currency) : "–"}</Table.Td>
          </Table.Tr>
        );
      })}
    </DataTable>
  );
}
