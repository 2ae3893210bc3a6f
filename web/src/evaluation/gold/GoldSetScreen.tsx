import { Anchor, Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Play, Trash2 } from "lucide-react";
import { Link, useLocation, useParams } from "wouter";

import { api, body } from "@/api/client";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { useMe } from "@/session/me";
import { BackLink } from "@/ui/BackLink";
import { askFirst, openDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Section } from "@/ui/Section";

import { GOLD, goldSetQuery, goldSetsQuery, ofSet, uploading, type GoldSet } from "../api";
import { formatScore } from "../names";
import { Cases } from "./Cases";
import { RunForm } from "./RunForm";
import { Upload } from "./Upload";

export default function GoldSetScreen() {
  const query = useQuery(goldSetQuery(useParams().id ?? ""));
  const gold = query.data;
  return (
    <Page
      title={gold?.name ?? t("Gold set")}
      trail={<BackLink href="/evaluation/gold" label={t("Gold sets")} />}
      description={
        gold && t("{{count}} cases for {{expert}}", { count: gold.size, expert: gold.expert })
      }
      actions={gold && <Actions gold={gold} />}
    >
      <Loaded query={query}>
        {(loaded) => (
          <>
            <Baseline gold={loaded} />
            <Cases setId={loaded.id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ gold }: { gold: GoldSet }) {
  const [, navigate] = useLocation();
  const here = ofSet(gold.id);
  const downloading = useMutation({
    mutationFn: () =>
      body(api.GET("/api/gold-sets/{gold_set_id}/file", { ...here, parseAs: "blob" })),
    onSuccess: (file) => download(file, `${gold.name}.yaml`),
  });
  const replacing = useMutation({
    mutationFn: (files: File[]) =>
      api.PUT("/api/gold-sets/{gold_set_id}/file", { ...here, ...uploading(files) }),
    meta: { refreshes: [GOLD], success: t("Saved") },
  });
  const deleting = useMutation({
    mutationFn: () => api.DELETE("/api/gold-sets/{gold_set_id}", here),
    onSuccess: () => navigate("/evaluation/gold"),
    meta: { refreshes: [goldSetsQuery.queryKey] },
  });
  const askToReplace = (files: File[]) =>
    askFirst({
      title: t("Replace all the cases?"),
      consequence: t("Cases that the file lacks are lost, approved candidates too."),
      action: t("Replace the cases"),
      onConfirm: () => replacing.mutate(files),
    });
  const askToDelete = () =>
    askFirst({
      title: t("Delete this gold set?"),
      consequence: t("Its cases and its baseline are lost. Its reports stay."),
      action: t("Delete"),
      onConfirm: () => deleting.mutate(),
    });
  return (
    <>
      <Button
        leftSection={<Play />}
        onClick={() => openDialog(t("Run a gold set"), <RunForm gold={gold} />)}
      >
        {t("Run")}
      </Button>
      <Upload
        label={t("Replace the cases")}
        loading={replacing.isPending}
        onChoose={askToReplace}
      />
      <IconButton icon={Download} label={t("Download")} onClick={() => downloading.mutate()} />
      <IconButton icon={Trash2} label={t("Delete")} onClick={askToDelete} />
    </>
  );
}

function Baseline({ gold: { id, baseline } }: { gold: GoldSet }) {
  const me = useMe();
  const dropping = useMutation({
    mutationFn: () => api.DELETE("/api/gold-sets/{gold_set_id}/baseline", ofSet(id)),
    meta: { refreshes: [GOLD] },
  });
  const askToDrop = () =>
    askFirst({
      title: t("Drop the baseline?"),
      consequence: t("Until there is another, no run of this set can fail the gate."),
      action: t("Drop the baseline"),
      onConfirm: () => dropping.mutate(),
    });
  if (!baseline)
    return (
      <Section
        title={t("Baseline")}
        description={t("There is none yet. Run the set, and make the report its baseline.")}
      />
    );
  return (
    <Section
      title={t("Baseline")}
      action={
        <Button variant="default" size="xs" onClick={askToDrop}>
          {t("Drop the baseline")}
        </Button>
      }
    >
      <Group gap="sm">
        <Text size="sm">
          {t("Score {{score}} and pass rate {{rate}}, on {{time}}", {
            score: formatScore(baseline.score),
            rate: formatScore(baseline.pass_rate),
            time: formatTime(baseline.created_at),
          })}
        </Text>
        {baseline.owner_id === me.id && (
          <Anchor component={Link} href={`/evaluation/reports/${baseline.run_id}`} size="sm">
            {t("Open the report")}
          </Anchor>
        )}
      </Group>
    </Section>
  );
}
