import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { t } from "@/i18n";

import { Failure } from "./Failure";

interface Props {
  /** The mutation that the form starts. */
  saving: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  action?: string;
  disabled?: boolean;
  /** Buttons that stand beside the main one. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Form({ saving, onSubmit, action = t("Save"), disabled, aside, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Stack>
        {children}
        <Failure error={saving.error} />
        <Group justify="flex-end" gap="xs">
          {aside}
          <Button type="submit" loading={saving.isPending} disabled={disabled}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
