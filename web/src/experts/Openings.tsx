import { Group, Loader, SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { useIsMutating, useQuery } from "@tanstack/react-query";

import { collectionsQuery } from "@/api/collections";
import classes from "@/chat/Chat.module.css";
import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import { DEFAULT_EXPERT, expertQuery } from "./api";

interface Props extends SetupProps {
  onAsk: (content: string) => void;
}

/** What the chosen expert is for, and what to ask it. */
export default function Openings({ value, onAsk }: Props) {
  const id = value.expert ?? DEFAULT_EXPERT;
  const expert = useQuery({ ...expertQuery(id), enabled: id !== DEFAULT_EXPERT }).data;
  const collections = useQuery(collectionsQuery).data ?? [];
  const busy = useIsMutating() > 0;
  if (!expert?.definition) return null;

  const searched = expert.definition.outline.collections;
  const indexing = collections
    .filter((collection) => searched.includes(collection.id))
    .reduce((sum, { counts }) => sum + counts.indexing, 0);
  return (
    <Stack gap="xs">
      <Group gap="xs" justify="center" role="status">
        {indexing > 0 && <Loader size={14} />}
        <Text size="sm" c="dimmed" ta="center">
          {indexing ? t("Reading {{count}} documents…", { count: indexing }) : expert.description}
        </Text>
      </Group>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" role="group" aria-label={expert.name}>
        {expert.questions.map((question) => (
          <UnstyledButton
            key={question}
            className={classes.choice}
            disabled={indexing > 0 || busy}
            onClick={() => onAsk(question)}
          >
            {question}
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
