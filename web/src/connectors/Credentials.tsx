import { Button, Group, Input, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { Plus, X } from "lucide-react";

import { t } from "@/i18n";
import { IconButton } from "@/ui/IconButton";

import type { Credential, ServerValues } from "./serverValues";

interface Props {
  transport: ServerValues["transport"];
  /** The names of those that the server has now. */
  stored: readonly string[];
  value: Credential[] | null;
  onChange: (rows: Credential[]) => void;
}

export function Credentials({ transport, stored, value: rows, onChange }: Props) {
  const isRemote = transport === "http";
  return (
    <Input.Wrapper
      label={isRemote ? t("Headers") : t("Environment variables")}
      description={t("For keys and tokens. They are stored encrypted, and never shown again.")}
    >
      {rows ? (
        <Stack gap="xs" mt={6}>
          {rows.map((row, at) => (
            <Group key={at} gap="xs" wrap="nowrap">
              <TextInput
                flex={2}
                aria-label={t("Credential's name")}
                value={row.name}
                onChange={({ target }) => onChange(rows.with(at, { ...row, name: target.value }))}
              />
              <PasswordInput
                flex={3}
                aria-label={t("Credential's value")}
                autoComplete="new-password"
                required
                placeholder={row.name === "Authorization" ? "Bearer …" : ""}
                value={row.value}
                onChange={({ target }) => onChange(rows.with(at, { ...row, value: target.value }))}
              />
              <IconButton
                icon={X}
                label={t("Remove")}
                onClick={() => onChange(rows.toSpliced(at, 1))}
              />
            </Group>
          ))}
          <Button
            size="xs"
            variant="default"
            w="fit-content"
            leftSection={<Plus />}
            onClick={() =>
              onChange([
                ...rows,
                { name: isRemote && !rows.length ? "Authorization" : "", value: "" },
              ])
            }
          >
            {t("Add a credential")}
          </Button>
        </Stack>
      ) : (
        <Group gap="xs" mt={6}>
          <Text size="sm">{stored.join(", ")}</Text>
          <Button
            size="xs"
            variant="default"
            onClick={() => onChange(stored.map((name) => ({ name, value: "" })))}
          >
            {t("Enter them again")}
          </Button>
        </Group>
      )}
    </Input.Wrapper>
  );
}
