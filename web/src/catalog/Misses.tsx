import { Alert, Text } from "@mantine/core";

import { t } from "@/i18n";

export function Misses({ misses }: { misses: readonly string[] }) {
  if (!misses.length) return null;
  return (
    <Alert color="orange" role="note" px="xs" py={6}>
      <Text size="xs" fw={600}>
        {t("Doesn't meet")}
      </Text>
      {misses.map((miss) => (
        <Text key={miss} size="xs" fw={400}>
          {signed(miss)}
        </Text>
      ))}
    </Alert>
  );
}

export function signed(condition: string): string {
  return condition.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace(" != ", " ≠ ");
}
