import { Anchor, Badge, Group, Select, Stack, Table, TextInput } from "@mantine/core";
import { useDebouncedState } from "@mantine/hooks";
import { useInfiniteQuery } from "@tanstack/react-query";
import { MessagesSquare, Search } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";

import { useUserName } from "@/api/instance";
import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { POLL_MS, projectConversations, type Project } from "./api";
import { choices, SEVERITIES, STATUSES, type Looks } from "./labels";

export function ProjectConversations({ project }: { project: Project }) {
  const [q, setQ] = useDebouncedState("", 300);
  const [status, setStatus] = useState<keyof typeof STATUSES | null>(null);
  const conversations = useInfiniteQuery({
    ...projectConversations(project.id, q, status),
    refetchInterval: q ? false : POLL_MS,
  });
  const headings = [t("Conversation"), t("Status"), t("Severity"), t("Owner"), t("Last message")];
  return (
    <Stack>
      <Group gap="xs">
        <TextInput
          aria-label={t("Search titles, tags and messages")}
          placeholder={t("Search titles, tags and messages")}
          leftSection={<Search />}
          flex="1 1 14rem"
          maxLength={200}
          onChange={(event) => setQ(event.currentTarget.value)}
        />
        <Select
          aria-label={t("Status")}
          placeholder={t("Any status")}
          clearable
          value={status}
          data={choices(STATUSES)}
          onChange={setStatus}
        />
      </Group>
      <Loaded query={conversations}>
        {(all) =>
          all.length ? (
            <DataTable headings={headings} minWidth={640}>
              {all.map((conversation) => (
                <Row key={conversation.id} {...conversation} />
              ))}
            </DataTable>
          ) : (
            <Empty
              icon={MessagesSquare}
              title={t("No conversations to show")}
              hint={t(
                "Start a chat in this project, or move one here with the button under its message box.",
              )}
            />
          )
        }
      </Loaded>
      <ShowMore query={conversations} />
    </Stack>
  );
}

function Row({ id, title, tracking, owner_id, updated_at }: Conversation) {
  const owner = useUserName(tracking.owner_id ?? owner_id);
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap={6}>
          <Anchor component={Link} href={`/c/${id}`} size="sm">
            {title || t("Untitled")}
          </Anchor>
          {tracking.tags?.map((tag) => (
            <Badge key={tag} color="gray">
              {tag}
            </Badge>
          ))}
        </Group>
      </Table.Td>
      <Marked looks={STATUSES} value={tracking.status} />
      <Marked looks={SEVERITIES} value={tracking.severity} />
      <Table.Td>{owner}</Table.Td>
      <Table.Td c="dimmed">{formatTime(updated_at)}</Table.Td>
    </Table.Tr>
  );
}

function Marked<Value extends string>({
  looks,
  value,
}: {
  looks: Looks<Value>;
  value?: Value | null;
}) {
  return (
    <Table.Td>
      {value && (
        <Badge color={looks[value].color} miw="max-content">
          {t(looks[value].label)}
        </Badge>
      )}
    </Table.Td>
  );
}
