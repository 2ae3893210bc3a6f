import { Alert, Button, Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ImageOff, MessageSquare, Upload } from "lucide-react";
import { Link, useParams } from "wouter";

import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { openDialog } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { RoutedTabs } from "@/ui/RoutedTabs";

import { catalogQuery, type Catalog } from "./api";
import { CatalogSettings } from "./CatalogSettings";
import { Columns } from "./Columns";
import { ImportForm } from "./ImportForm";
import { Items } from "./Items";
import { Questions } from "./Questions";

export default function CatalogScreen() {
  const { id, tab } = useParams<{ id: string; tab?: string }>();
  const query = useQuery(catalogQuery(id));
  return (
    <Page
      title={query.data?.name ?? t("Catalogs")}
      description={query.data && t("{{count}} items", { count: query.data.row_count })}
      trail={<BackLink href="/catalogs" label={t("Catalogs")} />}
      actions={query.data && <Actions catalog={query.data} />}
    >
      <Loaded query={query}>{(catalog) => <Contents catalog={catalog} tab={tab} />}</Loaded>
    </Page>
  );
}

function Contents({ catalog, tab }: { catalog: Catalog; tab?: string }) {
  const { id, status, error, right, version } = catalog;
  const tabs = [
    version > 0 && { name: "items", label: t("Items"), content: <Items catalog={catalog} /> },
    version > 0 && { name: "columns", label: t("Columns"), content: <Columns catalog={catalog} /> },
    right === "own" &&
      (version > 0 || status === "failed") && {
        name: "settings",
        label: t("Settings"),
        content: <CatalogSettings catalog={catalog} />,
      },
  ];
  return (
    <>
      {status === "indexing" && (
        <Alert color="blue" role="status" icon={<Loader size="xs" color="blue" />} p="sm">
          {t("Importing. You can leave this page.")}
        </Alert>
      )}
      <Failure error={error ? { message: error } : null} />
      {catalog.picture_problem && (
        <Alert color="orange" icon={<ImageOff />} p="sm" style={{ overflowWrap: "anywhere" }}>
          {catalog.picture_problem}
        </Alert>
      )}
      {right !== "read" && <Questions catalog={catalog} />}
      <RoutedTabs base={`/catalogs/${id}`} current={tab} tabs={tabs.filter((each) => !!each)} />
    </>
  );
}

function Actions({ catalog }: { catalog: Catalog }) {
  return (
    <>
      {catalog.right !== "read" && (
        <Button
          variant="default"
          leftSection={<Upload />}
          disabled={catalog.status === "indexing"}
          onClick={() => openDialog(t("Import again"), <ImportForm catalog={catalog} />)}
        >
          {t("Import again")}
        </Button>
      )}
      {catalog.row_count > 0 && (
        <Button component={Link} href={`/?catalog=${catalog.id}`} leftSection={<MessageSquare />}>
          {t("Ask")}
        </Button>
      )}
    </>
  );
}
