import { Alert, Button, Group, Text } from "@mantine/core";
import { CircleHelp } from "lucide-react";

import { t } from "@/i18n";

import type { Catalog, Column, Correction } from "./api";
import { useCorrection } from "./useCorrection";

/** What the import could not tell from the cells alone. */
export function Questions({ catalog }: { catalog: Catalog }) {
  return catalog.columns.map((column) => (
    <Question key={column.name} catalog={catalog} column={column} />
  ));
}

function Question({ catalog, column }: { catalog: Catalog; column: Column }) {
  const answering = useCorrection(catalog, column);
  if (!column.question) return null;
  const { about, example, choices } = column.question;
  const asked = {
    number: t("Which number is “{{example}}”?", { example }),
    day: t("Which day is “{{example}}”?", { example }),
    unit: t("In which unit is “{{example}}”?", { example }),
  }[about];
  return (
    <Alert color="orange" icon={<CircleHelp />} title={`${column.name}: ${asked}`} p="sm">
      <Text size="sm">{t("Until you answer, this column can't be compared or sorted.")}</Text>
      <Group gap="xs" mt="xs">
        {choices.map(({ label, correction }) => (
          <Button
            key={label}
            size="xs"
            variant="default"
            disabled={answering.isPending}
            onClick={() => answering.mutate(withoutNulls(correction))}
          >
            {label}
          </Button>
        ))}
      </Group>
    </Alert>
  );
}

/** A null would undo what the owner has said before, such as that the column is hidden. */
function withoutNulls(correction: Correction): Correction {
  return Object.fromEntries(Object.entries(correction).filter(([, value]) => value !== null));
}
