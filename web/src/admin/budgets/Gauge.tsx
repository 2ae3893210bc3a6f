import { Progress, Stack, Text } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatMoney } from "@/i18n/format";

const COLOURS = { ok: "well", warning: "yellow", stopped: "red" };

export function Gauge({
  standing: { spent, limit, level },
  currency,
}: {
  standing: Schemas["Standing"];
  currency: string;
}) {
  const amount = formatMoney(spent, currency);
  const words = limit
    ? t("{{spent}} of {{limit}}", { spent: amount, limit: formatMoney(limit, currency) })
    : t("{{spent}}, with no limit", { spent: amount });
  return (
    <Stack gap={4}>
      <Text size="sm">{words}</Text>
      {limit && (
        <Progress
          size="sm"
          value={Math.min(100, (100 * spent) / limit)}
          color={COLOURS[level]}
          aria-label={words}
        />
      )}
    </Stack>
  );
}
