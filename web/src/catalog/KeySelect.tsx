import { Select } from "@mantine/core";

import { t } from "@/i18n";

import type { Catalog } from "./api";

interface Props {
  catalog: Catalog;
  value: string | null;
  clearable?: boolean;
  onChange: (column: string | null) => void;
}

export function KeySelect({ catalog, clearable = true, ...rest }: Props) {
  return (
    <Select
      label={t("Key column")}
      description={t("It tells items apart, so that importing again updates them.")}
      placeholder={t("No key")}
      data={catalog.columns.map(({ name }) => name)}
      clearable={clearable}
      allowDeselect={clearable}
      clearButtonProps={{ "aria-label": t("No key") }}
      maw={420}
      {...rest}
    />
  );
}
