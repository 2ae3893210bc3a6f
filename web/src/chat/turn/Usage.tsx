import { Anchor, Button, Group, Popover, Stack, Text } from "@mantine/core";
import { Link } from "wouter";

import type { Spent, UsageEvent } from "@/api/types";
import { t } from "@/i18n";
import { formatNumber } from "@/i18n/format";
import { Spending } from "@/tasks/Spending";

export function Usage({
  taskId,
  total,
  calls,
}: {
  taskId: string;
  total: Spent;
  calls: UsageEvent[];
}) {
  return (
    <Popover position="top-start" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="subtle" color="gray" size="compact-xs" h={28} fw={400} c="dimmed">
          <Spending usage={total} />
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah={320} style={{ overflowY: "auto" }}>
        <Stack gap={6}>
          {calls.map((call, index) => (
            <Line key={index} label={`${call.role} · ${call.model}`} usage={call} />
          ))}
          <Line label={t("Total")} usage={total} />
          {total.estimated && (
            <Text size="xs" c="dimmed">
              {t("The provider gave no count, so this is an estimate.")}
            </Text>
          )}
          <Anchor component={Link} href={`/tasks/${taskId}`} size="xs">
            {t("See this task's checkpoints")}
          </Anchor>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function Line({ label, usage }: { label: string; usage: Spent }) {
  const tokens = {
    input: formatNumber(usage.input_tokens),
    output: formatNumber(usage.output_tokens),
  };
  return (
    <Group justify="space-between" gap="xl">
      <Text size="xs" fw={500}>
        {label}
      </Text>
      <Text size="xs" c="dimmed">
        {t("{{input}} in, {{output}} out", tokens)}
      </Text>
    </Group>
  );
}
