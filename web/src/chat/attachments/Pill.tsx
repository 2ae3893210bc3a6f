import { Button, Text, type ButtonProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";

interface Props extends ButtonProps {
  icon: LucideIcon;
  /** Whether something is chosen. */
  on: boolean;
}

export function Pill({ icon: Icon, on, children, ...rest }: Props) {
  return (
    <Button
      variant={on ? "light" : "subtle"}
      color={on ? undefined : "gray"}
      size="xs"
      px={10}
      radius="xl"
      fw={500}
      maw={190}
      leftSection={<Icon />}
      {...rest}
    >
      <Text span inherit truncate lh={1.5}>
        {children}
      </Text>
    </Button>
  );
}
