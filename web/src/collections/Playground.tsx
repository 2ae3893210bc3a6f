import { Alert, Box, Button, Group, Paper, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Search, SearchX, SlidersHorizontal, Timer, TriangleAlert } from "lucide-react";
import { useState } from "react";

import { searchCollection } from "@/api/collections";
import type { Collection, Schemas } from "@/api/types";
import { Stages, type Stage } from "@/documents/Stages";
import { t } from "@/i18n";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Fold } from "@/ui/Fold";

import { Hits } from "./Hits";
import { SearchFields } from "./SearchFields";

export function Playground({ collection }: { collection: Collection }) {
  const [query, setQuery] = useInputState("");
  const [settings, setSettings] = useState(collection.search);
  const search = useMutation({
    mutationFn: () => searchCollection(collection.id, { query, settings, explain: true }),
    meta: { showsError: true },
  });
  return (
    <Stack gap="sm">
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate();
        }}
      >
        <Group gap="xs" wrap="nowrap">
          <TextInput
            aria-label={t("Query")}
            placeholder={t("A question, or a few words")}
            leftSection={<Search />}
            flex={1}
            value={query}
            onChange={setQuery}
          />
          <Button type="submit" loading={search.isPending} disabled={!query.trim()}>
            {t("Search")}
          </Button>
        </Group>
      </form>
      <Fold
        icon={<SlidersHorizontal />}
        label={t("Try other settings")}
        note={t("They apply only here.")}
      >
        <Box py="xs">
          <SearchFields value={settings} onChange={setSettings} />
        </Box>
      </Fold>
      <Failure error={search.error} />
      {search.data && <Results reply={search.data} />}
      {search.isIdle && (
        <Empty
          icon={Search}
          title={t("See what a search finds")}
          hint={t("You get the best passages, with each stage and its time.")}
        />
      )}
    </Stack>
  );
}

function Results({ reply: { items, warnings, stages } }: { reply: Schemas["SearchReply"] }) {
  return (
    <>
      {warnings.map((warning) => (
        <Alert key={warning} color="yellow" icon={<TriangleAlert />} p="xs">
          {warning}
        </Alert>
      ))}
      {stages.length > 0 && (
        <Paper p="sm" bg="var(--surface)" role="group" aria-label={t("Stages")}>
          <Group gap="xs" fz="sm" fw={500} mb={4}>
            <Timer /> {t("Stages")}
          </Group>
          <Stages stages={stages.map(asShown)} />
        </Paper>
      )}
      {items.length ? (
        <Hits hits={items} />
      ) : (
        <Empty
          icon={SearchX}
          title={t("Nothing was found")}
          hint={t("Try other words, or check that the documents are ready.")}
        />
      )}
    </>
  );
}

function asShown({ name, evidence, ...stage }: Schemas["Stage"]): Stage {
  const glimpses = evidence.map(({ document_id, path, text, score }) => ({
    document_id,
    path,
    excerpt: text,
    score,
    n: null,
  }));
  return { ...stage, step: name, evidence: glimpses };
}
