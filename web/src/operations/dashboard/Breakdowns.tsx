import { SimpleGrid, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { FIGURES, formatScore, REASONS } from "@/evaluation/names";
import { t, type Phrase } from "@/i18n";
import { formatMoney, formatNumber } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Section";

type Row = (string | number)[];

const NAMES: Record<string, Phrase> = {
  ...FIGURES,
  ...REASONS,
  overall: "Overall, of judged tasks",
  regenerate: "Regenerated",
  edit: "Edited the question",
  download: "Downloaded",
};

export function Models({ total, currency }: Schemas["Dashboard"]) {
  const rows = total.models.map(({ model, calls, cost, unpriced_calls, ...tokens }) => [
    model,
    calls,
    tokens.input_tokens,
    tokens.output_tokens,
    unpriced_calls === calls
      ? t("No price")
      : `${unpriced_calls ? "> " : ""}${formatMoney(cost, currency)}`,
  ]);
  return (
    <Section
      title={t("Models")}
      description={t("Calls made by tasks. Budgets also count indexing, titles and evaluation.")}
    >
      <Rows headings={[t("Model"), t("Calls"), t("Input"), t("Output"), t("Cost")]} rows={rows} />
    </Section>
  );
}

export function Opinions({ total }: { total: Schemas["Figures"] }) {
  const scores = Object.entries(total.scores).map(([name, { mean, count }]) => [
    nameOf(name),
    formatScore(mean),
    count,
  ]);
  const reactions = Object.entries({ ...total.complaints, ...total.signals })
    .toSorted(([, one], [, other]) => other - one)
    .map(([name, count]) => [nameOf(name), count]);
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Section
        title={t("Scores")}
        description={t("Each is a mean over the tasks where it was measured.")}
      >
        <Rows headings={[t("Score"), t("Mean"), t("Tasks")]} rows={scores} />
      </Section>
      <Section
        title={t("Reactions")}
        description={t("Reasons for a thumb down, and what people did next.")}
      >
        <Rows headings={[t("Reaction"), t("Count")]} rows={reactions} />
      </Section>
    </SimpleGrid>
  );
}

function Rows({ headings, rows }: { headings: string[]; rows: Row[] }) {
  if (rows.length === 0)
    return (
      <Text size="sm" c="dimmed">
        {t("None in this period")}
      </Text>
    );
  return (
    <DataTable headings={headings} minWidth={headings.length * 90}>
      {rows.map((row) => (
        <Table.Tr key={row[0]}>
          {row.map((cell, index) => (
            <Table.Td key={index}>{typeof cell === "number" ? formatNumber(cell) : cell}</Table.Td>
          ))}
        </Table.Tr>
      ))}
    </DataTable>
  );
}

function nameOf(name: string) {
  const phrase = NAMES[name];
  return phrase ? t(phrase) : name;
}
