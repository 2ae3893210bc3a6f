import { Alert, Stack, Text } from "@mantine/core";

import { t } from "@/i18n";
import { Verbatim } from "@/ui/Verbatim";

import type { Definition } from "./api";
import { useSources } from "./choices";
import { permissionLabels } from "./ToolChoices";

/** A revision, to read. */
export function DefinitionView({ definition }: { definition: Definition }) {
  const { outline, files, closed_sources } = definition;
  const { nameOf } = useSources();
  const labels = permissionLabels();
  const permissions = Object.entries(outline.permissions);
  const facts: [string, string[]][] = [
    [t("Skills"), outline.skills],
    [t("Collections"), outline.collections.map(nameOf)],
    [t("Catalogs"), outline.catalogs.map(nameOf)],
    [
      t("Tools"),
      outline.tools?.length === 0 ? [t("No tools")] : (outline.tools ?? [t("All tools")]),
    ],
    [
      t("Permission for each tool"),
      permissions.map(([tool, level]) => `${tool}: ${labels[level]}`),
    ],
    [t("Starter files"), files.map(({ path }) => path)],
    [t("Suggested questions"), [outline.questions.join("\n")].filter(Boolean)],
    [t("Model role"), [outline.model_role]],
    [t("How to search"), [outline.retrieval_mode === "deep" ? t("Deep") : t("Fast")]],
    [t("Most rounds in a turn"), outline.max_rounds ? [String(outline.max_rounds)] : []],
  ];
  return (
    <Stack gap="sm">
      {closed_sources > 0 && (
        <Alert color="yellow">
          {t(
            "It also has collections or catalogs that you can't read, so it answers you without them.",
          )}
        </Alert>
      )}
      <Verbatim label={t("Instructions")} text={outline.instructions} />
      {facts
        .filter(([, values]) => values.length)
        .map(([label, values]) => (
          <div key={label}>
            <Text size="xs" c="dimmed">
              {label}
            </Text>
            <Text size="sm" style={{ overflowWrap: "anywhere", whiteSpace: "pre-line" }}>
              {values.join(" · ")}
            </Text>
          </div>
        ))}
    </Stack>
  );
}
