import { Menu, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";

import { Pill } from "@/chat/attachments/Pill";
import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import { DEFAULT_EXPERT, expertsQuery } from "./api";

export default function ExpertPill({ value, onChange }: SetupProps) {
  const experts = useQuery(expertsQuery).data?.filter(({ revision }) => revision > 0);
  const chosen = value.expert ?? DEFAULT_EXPERT;
  if (!experts || (!experts.length && chosen === DEFAULT_EXPERT)) return null;

  const choices = [
    {
      id: DEFAULT_EXPERT,
      name: t("General assistant"),
      description: t("All tools, and your skills."),
    },
    ...experts,
  ];
  const name = experts.find(({ id }) => id === chosen)?.name ?? t("Expert unavailable");
  return (
    <Menu position="top-start" width={300}>
      <Menu.Target>
        <Pill icon={Bot} on={chosen !== DEFAULT_EXPERT}>
          {chosen === DEFAULT_EXPERT ? t("Expert") : name}
        </Pill>
      </Menu.Target>
      <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
        <Menu.Label>{t("Who answers")}</Menu.Label>
        <Menu.RadioGroup value={chosen} onChange={(expert) => onChange?.({ ...value, expert })}>
          {choices.map((choice) => (
            <Menu.RadioItem key={choice.id} value={choice.id} disabled={!onChange} closeMenuOnClick>
              {choice.name}
              <Text size="xs" c="dimmed" lineClamp={2}>
                {choice.description}
              </Text>
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
      </Menu.Dropdown>
    </Menu>
  );
}
