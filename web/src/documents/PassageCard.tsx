import { Anchor, Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { t } from "@/i18n";

interface Props {
  name: string;
  passage: { headings?: string[]; page?: number | null; text: string };
  onOpen: () => void;
  children: ReactNode;
}

/** A passage exactly as it is indexed. */
export function PassageCard({ name, passage: { headings, page, text }, onOpen, children }: Props) {
  const place = [headings?.join(" › "), page && t("p. {{page}}", { page })]
    .filter(Boolean)
    .join(" · ");
  return (
    <Paper component="article" withBorder p="md">
      <Group justify="space-between" gap="xs">
        <Anchor component="button" size="sm" fw={500} ta="left" miw={0} onClick={onOpen}>
          {name}
        </Anchor>
        {children}
      </Group>
      <Text size="xs" c="dimmed" mb={6}>
        {place}
      </Text>
      <Text size="sm" lineClamp={10} style={{ whiteSpace: "pre-wrap" }}>
        {text.trim()}
      </Text>
    </Paper>
  );
}
