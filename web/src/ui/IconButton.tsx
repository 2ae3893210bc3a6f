import { ActionIcon, Tooltip, type ActionIconProps, type ElementProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { Ref } from "react";

interface Props extends ActionIconProps, ElementProps<"button", keyof ActionIconProps> {
  icon: LucideIcon;
  label: string;
  /** Follows the label in the tooltip, such as a shortcut. */
  hint?: string;
  ref?: Ref<HTMLButtonElement>;
}

export function IconButton({ icon: Icon, label, hint, ...rest }: Props) {
  return (
    <Tooltip label={hint ? `${label} · ${hint}` : label}>
      <ActionIcon aria-label={label} {...rest}>
        <Icon />
      </ActionIcon>
    </Tooltip>
  );
}
