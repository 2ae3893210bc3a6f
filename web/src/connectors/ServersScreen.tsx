import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { ServerCard } from "./ServerCard";
import { ServerForm } from "./ServerForm";
import { serversQuery } from "./servers";

export default function ServersScreen() {
  const add = () => openDialog(t("Add a server"), <ServerForm />, "lg");
  return (
    <Page
      title={t("MCP servers")}
      description={t(
        "Give the agent tools from other services. Each call asks you first, until you allow that tool.",
      )}
      actions={
        <Button leftSection={<Plus />} onClick={add}>
          {t("Add a server")}
        </Button>
      }
    >
      <Loaded query={useQuery(serversQuery)}>
        {(servers) =>
          servers.length ? (
            servers.map((server) => <ServerCard key={server.id} server={server} />)
          ) : (
            <Empty
              icon={Plug}
              title={t("No servers yet")}
              hint={t("Add one by its address. Its tools are offered from your next message on.")}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
