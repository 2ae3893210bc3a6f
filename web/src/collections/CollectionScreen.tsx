import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { MessageSquare, Users } from "lucide-react";
import { Link } from "wouter";

import { collectionQuery } from "@/api/collections";
import type { Collection } from "@/api/types";
import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { openDialog } from "@/ui/dialogs";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { RoutedTabs, type Tab } from "@/ui/RoutedTabs";

import { CollectionSettings } from "./CollectionSettings";
import { Documents } from "./Documents";
import { Playground } from "./Playground";
import { ShareCollection } from "./ShareCollection";

export default function CollectionScreen({ id, tab }: { id: string; tab?: string }) {
  const query = useQuery(collectionQuery(id));
  const collection = query.data;
  return (
    <Page
      title={collection?.name ?? t("Collection")}
      description={collection?.description}
      trail={<BackLink href="/collections" label={t("Collections")} />}
      actions={collection && <Actions collection={collection} />}
    >
      <Loaded query={query}>
        {(loaded) => <RoutedTabs base={`/collections/${id}`} current={tab} tabs={tabsOf(loaded)} />}
      </Loaded>
    </Page>
  );
}

function tabsOf(collection: Collection): Tab[] {
  const tabs = [
    { name: "documents", label: t("Documents"), content: <Documents collection={collection} /> },
    { name: "search", label: t("Search"), content: <Playground collection={collection} /> },
  ];
  const settings = {
    name: "settings",
    label: t("Settings"),
    content: <CollectionSettings collection={collection} />,
  };
  return collection.right === "own" ? [...tabs, settings] : tabs;
}

function Actions({ collection }: { collection: Collection }) {
  return (
    <>
      {collection.right === "own" && (
        <Button
          variant="default"
          leftSection={<Users />}
          onClick={() => openDialog(t("Share"), <ShareCollection collection={collection} />)}
        >
          {t("Share")}
        </Button>
      )}
      <Button
        component={Link}
        href={`/?collection=${collection.id}`}
        leftSection={<MessageSquare />}
      >
        {t("Ask")}
      </Button>
    </>
  );
}
