import { Box, Menu, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Library, Plus } from "lucide-react";
import { Link } from "wouter";

import { collectionsQuery } from "@/api/collections";
import { t } from "@/i18n";
import { Loaded } from "@/ui/Loaded";

import { Pill } from "./Pill";

interface Props {
  value: string[];
  disabled: boolean;
  onChange: (ids: string[]) => void;
}

export function CollectionPicker({ value, disabled, onChange }: Props) {
  const collections = useQuery(collectionsQuery);
  const attached = collections.data?.filter(({ id }) => value.includes(id)) ?? [];
  const label =
    attached.length > 1
      ? t("{{count}} collections", { count: attached.length })
      : attached[0]?.name;
  return (
    <Menu position="top-start" width={280}>
      <Menu.Target>
        <Pill icon={Library} on={attached.length > 0}>
          {label ?? t("Attach collections")}
        </Pill>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {disabled
            ? t("The conversation's owner chooses these")
            : t("Answer from these collections")}
        </Menu.Label>
        <Box mah={280} style={{ overflowY: "auto" }}>
          <Loaded query={collections}>
            {(all) => (
              <Menu.CheckboxGroup value={attached.map(({ id }) => id)} onChange={onChange}>
                {all.map(({ id, name, counts }) => (
                  <Menu.CheckboxItem
                    key={id}
                    value={id}
                    disabled={disabled}
                    rightSection={
                      <Text size="xs" c="dimmed">
                        {counts.ready}
                      </Text>
                    }
                  >
                    {name}
                  </Menu.CheckboxItem>
                ))}
              </Menu.CheckboxGroup>
            )}
          </Loaded>
        </Box>
        <Menu.Divider />
        <Menu.Item component={Link} href="/collections" leftSection={<Plus />}>
          {t("Add documents")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
