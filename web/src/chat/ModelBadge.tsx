import { Badge, Button, Popover, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { Link } from "wouter";

import { modelQuery } from "@/api/instance";
import { t } from "@/i18n";
import { useMe } from "@/session/me";

/** Says which model answers, and how to connect a stronger one. */
export function ModelBadge() {
  const { data: model } = useQuery(modelQuery);
  const isAdmin = useMe().role === "admin";
  if (!model) return null;
  const wanting = model.small || !model.name;
  return (
    <Popover width={320} position="bottom-start" trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="subtle"
          color="gray"
          size="compact-sm"
          h={30}
          fw={500}
          miw={0}
          rightSection={<ChevronDown />}
        >
          <Text span inherit truncate>
            {model.name?.split("/").at(-1) ?? t("No model")}
          </Text>
          {model.local && (
            <Badge ml={8} size="sm" flex="none">
              {t("Local")}
            </Badge>
          )}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="sm" fw={600}>
            {model.name
              ? t("{{name}} answers here", { name: model.name })
              : t("No model is connected yet")}
          </Text>
          {model.local && (
            <Text size="sm">{t("It runs on this machine, so nothing is sent elsewhere.")}</Text>
          )}
          {model.small && (
            <Text size="sm">
              {t(
                "It is a small model. A stronger one, from OpenAI, Anthropic, Bedrock, DeepSeek or Ollama, gives better answers.",
              )}
            </Text>
          )}
          {isAdmin ? (
            <Button
              component={Link}
              href="/admin/models"
              size="xs"
              variant={wanting ? "filled" : "default"}
            >
              {wanting ? t("Connect a stronger model") : t("Model settings")}
            </Button>
          ) : (
            <Text size="sm" c="dimmed">
              {t("An admin can connect another.")}
            </Text>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
