import { Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Section";

import type { Report } from "../api";
import { DIMENSIONS, FIGURES, formatScore, METRICS, type Figure } from "../names";
import classes from "./Figures.module.css";

type Interval = Schemas["Interval"];

export function Figures({ report }: { report: Report }) {
  const { intervals, comparison } = report;
  const changes: Partial<Record<Figure, Interval | null>> = {
    score: comparison?.score,
    pass_rate: comparison?.pass_rate,
    ...comparison?.dimensions,
  };
  const shown = [
    "score",
    "pass_rate",
    ...DIMENSIONS,
    ...METRICS.filter((name) => intervals[name]),
  ] as const;
  const headings = [t("Measure"), t("Mean"), t("95% interval"), t("Cases")];
  return (
    <Section
      title={t("Scores")}
      description={
        comparison?.unpaired.length
          ? t("Cases left out of the comparison, as new, changed or faulty: {{number}}", {
              number: comparison.unpaired.length,
            })
          : undefined
      }
    >
      <DataTable headings={comparison ? [...headings, t("From the baseline")] : headings}>
        {shown.map((name) => (
          <Table.Tr key={name} style={{ whiteSpace: "nowrap" }}>
            <Table.Td fw={name === "score" || name === "pass_rate" ? 600 : undefined}>
              {t(FIGURES[name])}
            </Table.Td>
            <Table.Td>
              <Estimate interval={intervals[name]} />
            </Table.Td>
            <Table.Td w="40%">{intervals[name] && <Whisker interval={intervals[name]} />}</Table.Td>
            <Table.Td c="dimmed">{intervals[name]?.cases}</Table.Td>
            {comparison && (
              <Table.Td>{changes[name] && <Estimate interval={changes[name]} signed />}</Table.Td>
            )}
          </Table.Tr>
        ))}
      </DataTable>
    </Section>
  );
}

export function Categories({ report }: { report: Report }) {
  const shown = [
    "score",
    "pass_rate",
    ...DIMENSIONS.filter((name) => report.intervals[name]),
  ] as const;
  return (
    <Section title={t("By category")}>
      <DataTable headings={[t("Category"), t("Cases"), ...shown.map((name) => t(FIGURES[name]))]}>
        {Object.entries(report.categories).map(([category, { intervals }]) => (
          <Table.Tr key={category} style={{ whiteSpace: "nowrap" }}>
            <Table.Td>{category}</Table.Td>
            <Table.Td c="dimmed">{intervals.pass_rate?.cases ?? 0}</Table.Td>
            {shown.map((name) => (
              <Table.Td key={name}>
                {intervals[name] ? <Estimate interval={intervals[name]} stacked /> : "–"}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </DataTable>
    </Section>
  );
}

interface EstimateProps {
  interval: Interval | undefined;
  /** It is a difference, and is coloured if it is clear of zero. */
  signed?: boolean;
  stacked?: boolean;
}

function Estimate({ interval, signed, stacked }: EstimateProps) {
  if (!interval)
    return (
      <Text span size="sm" c="dimmed">
        {t("Not measured")}
      </Text>
    );
  const { mean, low, high } = interval;
  const color = high < 0 ? "red" : signed && low > 0 ? "well" : undefined;
  return (
    <Text span size="sm" c={color}>
      {formatScore(mean, signed)}{" "}
      <Text span size="xs" c="dimmed" display={stacked ? "block" : undefined}>
        {t("{{low}} to {{high}}", {
          low: formatScore(low, signed),
          high: formatScore(high, signed),
        })}
      </Text>
    </Text>
  );
}

function Whisker({ interval: { mean, low, high } }: { interval: Interval }) {
  const percent = (share: number) => `${100 * share}%`;
  return (
    <div className={classes.track} aria-hidden>
      <div className={classes.range} style={{ left: percent(low), width: percent(high - low) }} />
      <div className={classes.mean} style={{ left: percent(mean) }} />
    </div>
  );
}
