import { Badge, Group, Paper, Spoiler, Text } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";

/** Every passage that the model was given, under the number that the answer cites it by. */
export function Evidence({ sources }: { sources: readonly Schemas["ShownSource"][] }) {
  return sources.map(({ n, source, score, cited }) => (
    <Paper key={n} withBorder p="xs">
      <Group gap="xs" wrap="nowrap" mb={4}>
        <Text size="xs" fw={600} flex={1} truncate>
          [{n}] {source.kind === "item" ? source.title : source.path}
        </Text>
        {cited && <Badge miw="max-content">{t("Cited")}</Badge>}
        {score !== null && (
          <Badge color="gray" miw="max-content">
            {t("Score {{score}}", { score: score.toFixed(2) })}
          </Badge>
        )}
      </Group>
      <Spoiler
        maxHeight={51}
        showLabel={t("Show all")}
        hideLabel={t("Show less")}
        fz="xs"
        styles={{ control: { fontSize: "inherit" } }}
      >
        <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
          {source.text}
        </Text>
      </Spoiler>
    </Paper>
  ));
}
