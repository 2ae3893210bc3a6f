import { Alert, Button, Group } from "@mantine/core";
import { CircleAlert } from "lucide-react";

import { t } from "@/i18n";

interface Props {
  error: { message: string } | null | undefined;
  retry?: () => unknown;
}

export function Failure({ error, retry }: Props) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} p="sm">
      <Group justify="space-between" gap="xs">
        <span>{error.message}</span>
        {retry && (
          <Button size="compact-sm" variant="default" onClick={() => void retry()}>
            {t("Try again")}
          </Button>
        )}
      </Group>
    </Alert>
  );
}
