import { Alert, Button, Group, Stack } from "@mantine/core";
import { GitCompare } from "lucide-react";

import { t } from "@/i18n";

import { Verbatim } from "./Verbatim";

interface Props {
  title: string;
  theirs: string;
  onKeepMine: () => void;
  onTakeTheirs: () => void;
}

/** Stands above an editor whose text someone else has changed meanwhile. */
export function Conflict({ title, theirs, onKeepMine, onTakeTheirs }: Props) {
  return (
    <Alert color="yellow" icon={<GitCompare />} title={title} flex="none">
      <Stack gap="xs">
        {t(
          "Your text is still below. Copy what you need from theirs into it, then choose which to keep.",
        )}
        <Verbatim text={theirs} />
        <Group gap="xs">
          <Button size="xs" onClick={onKeepMine}>
            {t("Keep mine")}
          </Button>
          <Button size="xs" variant="default" onClick={onTakeTheirs}>
            {t("Replace mine with theirs")}
          </Button>
        </Group>
      </Stack>
    </Alert>
  );
}
