import { Menu, Text } from "@mantine/core";
import { Telescope, Zap } from "lucide-react";

import type { Conversation } from "@/api/types";
import { t } from "@/i18n";

import { Pill } from "./Pill";

type Mode = Conversation["retrieval_mode"];

export function ModePicker({
  value,
  disabled,
  onChange,
}: {
  value: Mode;
  disabled: boolean;
  onChange: (mode: Mode) => void;
}) {
  const modes = {
    default: [t("Standard"), t("Fast, unless an admin has chosen deep.")],
    fast: [t("Fast"), t("One search, then the answer.")],
    deep: [t("Deep"), t("Plans several searches, grades what they find, and tries again.")],
  };
  const chosen = value ?? "default";
  return (
    <Menu position="top-start" width={300}>
      <Menu.Target>
        <Pill icon={value === "deep" ? Telescope : Zap} on={value === "deep"}>
          {modes[chosen][0]}
        </Pill>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t("How to search")}</Menu.Label>
        <Menu.RadioGroup
          value={chosen}
          onChange={(mode) => onChange(mode === "default" ? null : (mode as Mode))}
        >
          {Object.entries(modes).map(([mode, [name, meaning]]) => (
            <Menu.RadioItem key={mode} value={mode} disabled={disabled} closeMenuOnClick>
              {name}
              <Text size="xs" c="dimmed">
                {meaning}
              </Text>
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
      </Menu.Dropdown>
    </Menu>
  );
}
