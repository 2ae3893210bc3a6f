import { Badge, Button, Group, Paper, Stack, Switch, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";

import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { askFirst, openDialog } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Fold } from "@/ui/Fold";
import { IconButton } from "@/ui/IconButton";

import { ServerForm } from "./ServerForm";
import { changeServer, MCP, removeServer, serversQuery, testServer, type Server } from "./servers";
import { ServerTools } from "./ServerTools";

export function ServerCard({ server }: { server: Server }) {
  const { name, connection, problem, tested_at, tool_count } = server;
  return (
    <Paper component="section" aria-label={name} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" gap="xs">
          <Stack gap={2} flex="1 1 14rem" miw={0}>
            <Group gap="xs">
              <Title order={2}>{name}</Title>
              <Badge color="gray">{server.shared ? t("For everyone") : t("Only you")}</Badge>
              {!server.enabled && <Badge color="orange">{t("Off")}</Badge>}
            </Group>
            {connection && (
              <Text size="xs" c="dimmed" truncate>
                {connection.transport === "http"
                  ? connection.url
                  : [connection.command, ...connection.args].join(" ")}
              </Text>
            )}
          </Stack>
          {server.editable && <Controls server={server} />}
        </Group>
        <Failure error={problem ? { message: problem } : null} />
        {(tool_count > 0 || !problem) && (
          <Fold
            label={t("{{count}} tools", { count: tool_count })}
            note={tested_at && t("Tested {{time}}", { time: formatTime(tested_at) })}
          >
            <ServerTools server={server} />
          </Fold>
        )}
      </Stack>
    </Paper>
  );
}

function Controls({ server }: { server: Server }) {
  const { id, name } = server;
  const meta = { refreshes: [MCP] };
  const testing = useMutation({ mutationFn: () => testServer(id), meta });
  const removing = useMutation({
    mutationFn: () => removeServer(id),
    meta: { refreshes: [serversQuery.queryKey] },
  });
  const switching = useMutation({
    mutationFn: (enabled: boolean) => changeServer(id, { enabled }),
    meta,
  });
  const askToRemove = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name }),
      consequence: t("The agent loses its tools, and its credentials are forgotten."),
      action: t("Delete"),
      onConfirm: removing.mutate,
    });
  return (
    <Group gap="xs">
      {testing.data && !server.problem && (
        <Text size="xs" c="dimmed" role="status">
          {t("It answered.")}
        </Text>
      )}
      <Button
        size="xs"
        variant="default"
        loading={testing.isPending}
        onClick={() => testing.mutate()}
      >
        {t("Test")}
      </Button>
      <IconButton
        icon={Pencil}
        label={t("Edit")}
        onClick={() => openDialog(name, <ServerForm server={server} />, "lg")}
      />
      <IconButton icon={Trash2} label={t("Delete")} onClick={askToRemove} />
      <Switch
        aria-label={t("Offer its tools")}
        checked={switching.isPending ? switching.variables : server.enabled}
        onChange={(event) => switching.mutate(event.target.checked)}
      />
    </Group>
  );
}
