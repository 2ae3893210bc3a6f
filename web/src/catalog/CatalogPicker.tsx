import { Menu } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Table2 } from "lucide-react";

import { Pill } from "@/chat/attachments/Pill";
import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import { catalogsQuery } from "./api";

export default function CatalogPicker({ value, onChange }: SetupProps) {
  const all = useQuery(catalogsQuery).data ?? [];
  const attached = all.filter(({ id }) => value.catalogs?.includes(id));
  if (!(onChange ? all : attached).length) return null;
  return (
    <Menu position="top-start" width={260}>
      <Menu.Target>
        <Pill icon={Table2} on={attached.length > 0}>
          {attached.map(({ name }) => name).join(", ") || t("Catalogs")}
        </Pill>
      </Menu.Target>
      <Menu.Dropdown mah={320} style={{ overflowY: "auto" }}>
        <Menu.Label>{t("Advise from these catalogs")}</Menu.Label>
        <Menu.CheckboxGroup
          value={attached.map(({ id }) => id)}
          onChange={(catalogs) => onChange?.({ ...value, catalogs })}
        >
          {all.map(({ id, name }) => (
            <Menu.CheckboxItem key={id} value={id} disabled={!onChange}>
              {name}
            </Menu.CheckboxItem>
          ))}
        </Menu.CheckboxGroup>
      </Menu.Dropdown>
    </Menu>
  );
}
