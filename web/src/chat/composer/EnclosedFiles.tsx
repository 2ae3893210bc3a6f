import { CloseButton, Group, Text } from "@mantine/core";
import { File } from "lucide-react";

import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import type { Picked } from "@/ui/picked";

import classes from "./Composer.module.css";

export function EnclosedFiles({
  files,
  onChange,
}: {
  files: Picked[];
  onChange: (files: Picked[]) => void;
}) {
  if (!files.length) return null;
  return (
    <Group gap={6} px={6} pt={6} mah={120} style={{ overflowY: "auto" }}>
      {files.map(({ path, file }, index) => (
        <div key={path} className={classes.file}>
          <File />
          <Text size="xs" fw={500} truncate>
            {path}
          </Text>
          <Text size="xs" c="dimmed" flex="none">
            {formatBytes(file.size)}
          </Text>
          <CloseButton
            size="sm"
            aria-label={t("Remove {{name}}", { name: path })}
            onClick={() => onChange(files.toSpliced(index, 1))}
          />
        </div>
      ))}
    </Group>
  );
}
