import { Alert, Anchor, Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { History as HistoryIcon, Trash2 } from "lucide-react";
import { Link, useLocation, useSearchParams } from "wouter";

import { collectionQuery } from "@/api/collections";
import { documentQuery } from "@/api/documents";
import type { Document } from "@/api/types";
import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { RoutedTabs, type Tab } from "@/ui/RoutedTabs";
import { StatusBadge } from "@/ui/StatusBadge";

import { Chunks } from "./Chunks";
import { DownloadOriginal } from "./DownloadOriginal";
import { Editor } from "./draft/Editor";
import { History } from "./History";
import { RevisionText } from "./RevisionText";
import { summaryOf } from "./summary";
import { useDocumentActions } from "./useDocumentActions";

export default function DocumentScreen({ id, tab }: { id: string; tab?: string }) {
  const query = useQuery(documentQuery(id));
  if (query.data) return <Opened document={query.data} tab={tab} />;
  return (
    <Page title={t("Document")} trail={<BackLink href="/collections" label={t("Collections")} />}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function Opened({ document, tab }: { document: Document; tab?: string }) {
  const [, navigate] = useLocation();
  const [search] = useSearchParams();
  const { data: collection } = useQuery(collectionQuery(document.collection_id));
  const [here, above] = [`/documents/${document.id}`, `/collections/${document.collection_id}`];
  const { retrying, askToDelete } = useDocumentActions(document, () => navigate(above));
  const writable = !!collection && collection.right !== "read";
  const revision = search.get("revision") ?? document.revision;

  return (
    <Page
      title={document.path}
      description={
        <Group gap="xs">
          <StatusBadge status={document.status} />
          {summaryOf(document)}
        </Group>
      }
      trail={<BackLink href={above} label={collection?.name ?? t("Collection")} />}
      actions={
        <>
          <DownloadOriginal document={document} revision={revision ?? document.latest_revision} />
          {writable && (
            <Button variant="default" leftSection={<Trash2 />} onClick={askToDelete}>
              {t("Delete")}
            </Button>
          )}
        </>
      }
    >
      {document.error && (
        <Failure
          error={{ message: document.error }}
          retry={writable ? retrying.mutate : undefined}
        />
      )}
      {revision !== document.revision && (
        <Alert color="yellow" p="xs" icon={<HistoryIcon />}>
          {t("This is not the revision that search uses.")}{" "}
          <Anchor component={Link} href={here} inherit underline="always">
            {t("Show the current one")}
          </Anchor>
        </Alert>
      )}
      <RoutedTabs base={here} current={tab} tabs={tabsOf(document, revision, writable)} />
    </Page>
  );
}

function tabsOf(document: Document, revision: string | null, writable: boolean): Tab[] {
  const tabs: Tab[] = [];
  if (revision) {
    tabs.push(
      {
        name: "text",
        label: t("Text"),
        content: <RevisionText documentId={document.id} revision={revision} />,
      },
      {
        name: "chunks",
        label: t("Chunks"),
        content: <Chunks document={document} revision={revision} />,
      },
    );
  }
  tabs.push({ name: "history", label: t("History"), content: <History document={document} /> });
  if (writable && document.editable)
    tabs.push({ name: "edit", label: t("Edit"), content: <Editor document={document} /> });
  return tabs;
}
