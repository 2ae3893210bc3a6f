import { Anchor, Button, Switch, Text } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { download } from "@/ui/download";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Section } from "@/ui/Section";
import { ShowMore } from "@/ui/ShowMore";

import {
  clearMemory,
  exportMemory,
  forgetPartLine,
  forgetSummary,
  meta,
  partLinesQuery,
  rewriteSummary,
  settingsQuery,
  suggestionsQuery,
  summaryList,
  switchMemory,
} from "./api";
import { Facts } from "./Facts";
import { Line } from "./Line";
import { Suggestion } from "./Suggestion";

export default function MemoryScreen() {
  const settings = useQuery(settingsQuery);
  const switching = useMutation({ mutationFn: switchMemory, meta });
  return (
    <Page
      title={t("Memory")}
      description={t("What Stepwell remembers about you. Shared conversations never use it.")}
      actions={<Actions />}
    >
      <Switch
        label={t("Use and add to my memory")}
        checked={switching.isPending ? switching.variables : (settings.data?.enabled ?? true)}
        disabled={!settings.data}
        onChange={(event) => switching.mutate(event.currentTarget.checked)}
      />
      <Suggestions />
      <Facts />
      <Preferences />
      <Summaries />
    </Page>
  );
}

function Actions() {
  const exporting = useMutation({
    mutationFn: exportMemory,
    onSuccess: (file) => download(file, "memory.json"),
  });
  const clearing = useMutation({ mutationFn: clearMemory, meta });
  const ask = () =>
    askFirst({
      title: t("Clear your memory?"),
      consequence: t("Every fact, preference and summary is deleted. Your conversations stay."),
      action: t("Clear all"),
      onConfirm: clearing.mutate,
    });
  return (
    <>
      <Button
        variant="default"
        leftSection={<Download />}
        loading={exporting.isPending}
        onClick={() => exporting.mutate()}
      >
        {t("Export")}
      </Button>
      <Button variant="light" color="red" loading={clearing.isPending} onClick={ask}>
        {t("Clear all")}
      </Button>
    </>
  );
}

function Suggestions() {
  const suggestions = useQuery(suggestionsQuery).data;
  if (!suggestions?.length) return null;
  return (
    <Section
      title={t("Suggested")}
      description={t(
        "These may come from a document or a tool, so they aren't used unless you agree.",
      )}
    >
      {suggestions.map((suggestion) => (
        <Suggestion key={suggestion.id} {...suggestion} />
      ))}
    </Section>
  );
}

function Preferences() {
  const lines = useQuery(partLinesQuery).data;
  if (!lines?.length) return null;
  return (
    <Section title={t("Preferences")} description={t("Noted from what you asked of catalogs.")}>
      {lines.map((line) => (
        <Line
          key={`${line.part} ${line.id}`}
          text={line.text}
          forget={() => forgetPartLine(line)}
        />
      ))}
    </Section>
  );
}

function Summaries() {
  const summaries = useInfiniteQuery(summaryList);
  return (
    <Section
      title={t("Conversation summaries")}
      description={t(
        "Each stands in for the older turns of one long conversation, and is used only there.",
      )}
    >
      <Loaded query={summaries}>
        {(all) =>
          all.length ? (
            all.map(({ conversation_id: id, title, text }) => (
              <Line
                key={id}
                text={text}
                note={
                  <Anchor component={Link} href={`/c/${id}`} inherit>
                    {title || t("Untitled")}
                  </Anchor>
                }
                rewrite={(to) => rewriteSummary(id, to)}
                forget={() => forgetSummary(id)}
              />
            ))
          ) : (
            <Text size="sm" c="dimmed">
              {t("No conversation has needed one yet.")}
            </Text>
          )
        }
      </Loaded>
      <ShowMore query={summaries} />
    </Section>
  );
}
