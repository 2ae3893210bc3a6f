import { Anchor, Button, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Table2, Upload } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { formatNumber } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";

import { catalogsQuery, type Catalog } from "./api";
import { ImportForm } from "./ImportForm";

export default function CatalogsScreen() {
  const query = useQuery(catalogsQuery);
  const start = (
    <Button
      leftSection={<Upload />}
      onClick={() => openDialog(t("Import a table"), <ImportForm />)}
    >
      {t("Import a table")}
    </Button>
  );
  const empty = (
    <Empty
      icon={Table2}
      title={t("No catalogs yet")}
      hint={t("Import a table of products, parts or anything else, as CSV, XLSX or JSON.")}
    >
      {start}
    </Empty>
  );
  return (
    <Page
      title={t("Catalogs")}
      description={t("Tables that Stepwell filters exactly, and shows as cards.")}
      actions={!!query.data?.length && start}
    >
      <Loaded query={query}>{(all) => (all.length ? <Listing catalogs={all} /> : empty)}</Loaded>
    </Page>
  );
}

function Listing({ catalogs }: { catalogs: Catalog[] }) {
  return (
    <DataTable headings={[t("Name"), t("Items"), t("Status")]} minWidth={320}>
      {catalogs.map(({ id, name, description, row_count, status }) => (
        <Table.Tr key={id}>
          <Table.Td>
            <Anchor component={Link} href={`/catalogs/${id}`} size="sm" fw={500}>
              {name}
            </Anchor>
            <Text size="xs" c="dimmed" lineClamp={1}>
              {description}
            </Text>
          </Table.Td>
          <Table.Td>{formatNumber(row_count)}</Table.Td>
          <Table.Td w={120}>
            <StatusBadge status={status} />
          </Table.Td>
        </Table.Tr>
      ))}
    </DataTable>
  );
}
