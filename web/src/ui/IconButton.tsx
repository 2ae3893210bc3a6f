import { ActionIcon, Tooltip, type ActionIconProps, type ElementProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { Ref } from "react";

interface Props extends ActionIconProps, ElementProps<"button", keyof ActionIconProps> {
  icon: LucideIcon;
  label: string;
  ref?: Ref<HTMLButtonElement>;
}

export function IconButton({ icon: Icon, label, ...rest }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...rest}>
        <Icon />
      </ActionIcon>
    </Tooltip>
  );
}
