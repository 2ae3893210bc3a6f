import { MultiSelect, type MultiSelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { usersQuery } from "@/api/instance";
import { t } from "@/i18n";
import { useMe } from "@/session/me";

export function PeoplePicker(props: MultiSelectProps) {
  const me = useMe();
  const users = useQuery(usersQuery);
  const others = users.data?.filter(({ id }) => id !== me.id) ?? [];
  return (
    <MultiSelect
      searchable
      hidePickedOptions
      placeholder={t("Add people")}
      nothingFoundMessage={
        others.length ? undefined : t("Nobody else is here yet. An admin can add users.")
      }
      data={others.map(({ id, name }) => ({ value: id, label: name }))}
      {...props}
      error={users.error?.message}
    />
  );
}
