import { Button, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Brain } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import type { ReplyProps } from "@/shell/features";

import { learnedIn } from "./api";
import { Suggestion } from "./Suggestion";

/** Shows under an answer what its turn remembered, and asks about what it only suggested. */
export default function ReplyMemories({ conversationId, question, answer }: ReplyProps) {
  const { data } = useQuery(learnedIn(conversationId, answer?.created_at));
  const here = ({ task_id }: { task_id: string | null }) => task_id === question.task_id;
  const kept = data?.facts.filter(here) ?? [];
  const suggested = data?.suggestions.filter(here) ?? [];
  return (
    <>
      {kept.length > 0 && (
        <Button
          component={Link}
          href="/memory"
          variant="subtle"
          size="compact-xs"
          leftSection={<Brain />}
          title={kept.map(({ text }) => text).join("\n")}
        >
          {t("Memory updated")}
        </Button>
      )}
      {suggested.length > 0 && (
        <Paper withBorder p="sm" mt="xs" ml={6} w="100%" style={{ order: 1 }}>
          <Stack gap="xs">
            <Text size="xs" c="dimmed">
              {t("Remember this? It may come from a document or a tool.")}
            </Text>
            {suggested.map((suggestion) => (
              <Suggestion key={suggestion.id} {...suggestion} />
            ))}
          </Stack>
        </Paper>
      )}
    </>
  );
}
