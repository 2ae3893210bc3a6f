import { Group, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { useDebouncedState, useDidUpdate } from "@mantine/hooks";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { FileSearch, Search } from "lucide-react";
import { useState } from "react";

import { documentList } from "@/api/documents";
import type { Collection, Document } from "@/api/types";
import { t } from "@/i18n";
import { formatNumber } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { DocumentRow } from "./DocumentRow";
import { DropArea } from "./upload/DropArea";
import { UploadReport } from "./upload/UploadReport";

type Shown = Document["status"] | "all";

export function Documents({ collection }: { collection: Collection }) {
  const { id, counts, right } = collection;
  const empty = counts.indexing + counts.ready + counts.failed === 0;
  return (
    <Stack>
      {right !== "read" && <DropArea collectionId={id} roomy={empty} />}
      <UploadReport collectionId={id} />
      {!empty && <Listing collection={collection} />}
      {empty && right === "read" && (
        <Empty
          icon={FileSearch}
          title={t("No documents yet")}
          hint={t("Its owner and editors can add some.")}
        />
      )}
    </Stack>
  );
}

function Listing({ collection: { id, counts, right } }: { collection: Collection }) {
  const [q, setQ] = useDebouncedState("", 250);
  const [shown, setShown] = useState<Shown>("all");
  const list = documentList(id, { q, status: shown === "all" ? undefined : shown, limit: 50 });
  const documents = useInfiniteQuery({ ...list, placeholderData: keepPreviousData, staleTime: 0 });
  // The counts are cheap to poll, and change whenever a status does.
  useDidUpdate(() => void documents.refetch(), [counts]);

  const choice = (value: Shown, name: string, count: number) => ({
    value,
    label: `${name} ${formatNumber(count)}`,
  });
  const choices = [
    choice("all", t("All"), counts.indexing + counts.ready + counts.failed),
    choice("ready", t("Ready"), counts.ready),
    choice("indexing", t("Indexing"), counts.indexing),
    choice("failed", t("Failed"), counts.failed),
  ];
  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <TextInput
          aria-label={t("Find by name")}
          placeholder={t("Find by name")}
          leftSection={<Search />}
          flex="0 1 22rem"
          onChange={(event) => setQ(event.currentTarget.value.trim())}
        />
        <SegmentedControl
          size="xs"
          aria-label={t("Status")}
          data={choices}
          value={shown}
          onChange={setShown}
        />
      </Group>
      <Loaded query={documents}>
        {(loaded) =>
          loaded.length ? (
            <DataTable minWidth={0} headings={[t("Document"), t("Status"), ""]}>
              {loaded.map((document) => (
                <DocumentRow key={document.id} document={document} writable={right !== "read"} />
              ))}
            </DataTable>
          ) : (
            <Empty
              icon={FileSearch}
              title={t("No document matches")}
              hint={t("Try another name or status.")}
            />
          )
        }
      </Loaded>
      <ShowMore query={documents} />
    </Stack>
  );
}
