import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { t } from "@/i18n";

import { answerSuggestion, meta, type Fact } from "./api";

export function Suggestion({ id, text }: Fact) {
  const answering = useMutation({
    mutationFn: (keep: boolean) => answerSuggestion(id, keep),
    meta,
  });
  const answer = (keep: boolean) => ({
    size: "xs",
    disabled: answering.isPending,
    onClick: () => answering.mutate(keep),
  });
  return (
    <Group gap="xs" role="group" aria-label={text}>
      <Text size="sm" flex="1 1 14rem" miw={0}>
        {text}
      </Text>
      <Group gap="xs" ml="auto">
        <Button variant="default" {...answer(false)}>
          {t("Discard")}
        </Button>
        <Button {...answer(true)}>{t("Remember")}</Button>
      </Group>
    </Group>
  );
}
