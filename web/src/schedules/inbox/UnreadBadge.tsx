import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { t } from "@/i18n";

import { unreadQuery } from "./api";

export function UnreadBadge() {
  const { count, capped } = useQuery(unreadQuery).data ?? {};
  if (!count) return null;
  return (
    <Badge variant="filled" size="sm" radius="xl" title={t("Unread")}>
      {capped ? `${count}+` : count}
    </Badge>
  );
}
