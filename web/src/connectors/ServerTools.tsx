import { Button, Divider, Group, SegmentedControl, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { Loaded } from "@/ui/Loaded";

import { changeServer, MCP, toolsQuery, type Server, type ServerTool } from "./servers";
import { TryTool } from "./TryTool";

export function ServerTools({ server }: { server: Server }) {
  return (
    <Stack gap="sm">
      <Loaded query={useQuery(toolsQuery(server.id))}>
        {(tools) => tools.map((tool) => <Row key={tool.name} server={server} tool={tool} />)}
      </Loaded>
    </Stack>
  );
}

function Row({ server, tool }: { server: Server; tool: ServerTool }) {
  const saving = useMutation({
    mutationFn: (chosen: ServerTool["permission"]) =>
      changeServer(server.id, { permissions: { [tool.name]: chosen } }),
    scope: { id: server.id },
    meta: { refreshes: [MCP] },
  });
  const tryIt = () => openDialog(tool.name, <TryTool serverId={server.id} tool={tool} />, "lg");
  return (
    <>
      <Divider />
      <Group role="group" aria-label={tool.name} gap="xs" align="flex-start">
        <Stack gap={2} flex="1 1 16rem" miw={0} style={{ overflowWrap: "anywhere" }}>
          <Text size="sm" fw={600} ff="monospace" c="var(--mantine-color-text)">
            {tool.full_name}
          </Text>
          <Text size="sm" lineClamp={3}>
            {tool.description}
          </Text>
        </Stack>
        {server.editable && (
          <Button size="xs" variant="subtle" onClick={tryIt}>
            {t("Try it")}
          </Button>
        )}
        <SegmentedControl<ServerTool["permission"]>
          size="xs"
          aria-label={tool.full_name}
          disabled={!server.editable}
          data={[
            { value: "allow", label: t("Allow") },
            { value: "ask", label: t("Ask first") },
            { value: "deny", label: t("Off") },
          ]}
          value={saving.isPending ? saving.variables : tool.permission}
          onChange={saving.mutate}
        />
      </Group>
    </>
  );
}
