import "@mantine/charts/styles.css";

import { BarChart, LineChart } from "@mantine/charts";
import { Center, SimpleGrid, Text } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { language, t } from "@/i18n";
import { formatDuration, formatMoney, formatNumber } from "@/i18n/format";
import { Section } from "@/ui/Section";

type Point = Schemas["Figures"];
type Series = [label: string, color: string, value: (point: Point) => number | null | undefined];

interface Plot {
  title: string;
  series: Series[];
  /** For amounts that aren't counts. */
  format?: (value: number) => string;
  lines?: boolean;
}

const HEIGHT = 220;

function plots(currency: string): Plot[] {
  const latency = (title: string, of: "first_output_ms" | "task_ms"): Plot => ({
    title,
    lines: true,
    format: formatDuration,
    series: [
      [t("Median"), "well.5", (point) => point[of].p50],
      [t("95th percentile"), "indigo.5", (point) => point[of].p95],
    ],
  });
  return [
    {
      title: t("Tasks"),
      series: [
        [t("Completed"), "well.5", (point) => point.outcomes.completed],
        [t("Stopped"), "gray.5", (point) => point.outcomes.stopped],
        [t("Failed"), "red.7", (point) => point.outcomes.failed],
      ],
    },
    {
      title: t("Cost"),
      format: (amount) => formatMoney(amount, currency),
      series: [[t("Cost"), "indigo.5", (point) => point.cost]],
    },
    latency(t("Time to first output"), "first_output_ms"),
    latency(t("Time to a whole answer"), "task_ms"),
    {
      title: t("Errors"),
      series: [
        [t("Failed runs"), "red.7", (point) => point.failed_runs],
        [t("Tool errors"), "yellow.6", (point) => point.tool_errors],
      ],
    },
    {
      title: t("Feedback"),
      series: [
        [t("Thumbs up"), "well.5", (point) => point.thumbs_up],
        [t("Thumbs down"), "red.7", (point) => point.thumbs_down],
      ],
    },
  ];
}

export default function Charts({
  points,
  currency,
  hourly,
}: Schemas["Dashboard"] & { hourly: boolean }) {
  const clock = new Intl.DateTimeFormat(
    language(),
    hourly ? { timeStyle: "short" } : { month: "short", day: "numeric", timeZone: "UTC" },
  );
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      {plots(currency).map((plot) => (
        <Section key={plot.title} title={plot.title}>
          <Chart {...plot} points={points} clock={clock} />
        </Section>
      ))}
    </SimpleGrid>
  );
}

function Chart(props: Plot & { points: readonly Point[]; clock: Intl.DateTimeFormat }) {
  const { series, format, lines, points, clock } = props;
  if (!points.some((point) => series.some(([, , value]) => value(point))))
    return (
      <Center h={HEIGHT}>
        <Text size="sm" c="dimmed">
          {t("None in this period")}
        </Text>
      </Center>
    );
  const shared = {
    h: HEIGHT,
    dataKey: "when",
    data: points.map((point) => ({
      when: clock.format(new Date(point.start)),
      // A line has a gap where nothing was measured. A bar is just empty.
      ...Object.fromEntries(
        series.map(([name, , value]) => [name, value(point) ?? (lines ? null : 0)]),
      ),
    })),
    series: series.map(([name, color]) => ({ name, color })),
    valueFormatter: format ?? formatNumber,
    withLegend: series.length > 1,
    legendProps: { verticalAlign: "bottom" as const },
    xAxisProps: { minTickGap: 24 },
    yAxisProps: { allowDecimals: Boolean(format), width: "auto" as const },
    textColor: "dimmed",
  };
  return lines ? (
    <LineChart {...shared} curveType="linear" connectNulls={false} dotProps={{ r: 2 }} />
  ) : (
    <BarChart {...shared} type="stacked" />
  );
}
