import { Button } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Pause, Play, Zap } from "lucide-react";
import { useLocation, useParams } from "wouter";

import { CONVERSATIONS } from "@/api/conversations";
import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { askFirst } from "@/ui/dialogs";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { RoutedTabs } from "@/ui/RoutedTabs";

import {
  changeSchedule,
  deleteSchedule,
  isGoing,
  runNow,
  scheduleList,
  scheduleQuery,
  SCHEDULES,
  type Schedule,
} from "./api";
import { Runs } from "./Runs";
import { ScheduleForm } from "./ScheduleForm";
import { describe } from "./words";

export default function ScheduleScreen() {
  const { id, tab } = useParams<{ id: string; tab?: string }>();
  const query = useQuery(scheduleQuery(id));
  const tabsOf = (schedule: Schedule) => [
    { name: "runs", label: t("Runs"), content: <Runs schedule={schedule} /> },
    { name: "settings", label: t("Settings"), content: <Settings schedule={schedule} /> },
  ];
  return (
    <Page
      title={query.data?.name ?? t("Schedule")}
      description={query.data && describe(query.data)}
      trail={<BackLink href="/schedules" label={t("Schedules")} />}
      actions={query.data && <Actions {...query.data} />}
    >
      <Loaded query={query}>
        {(schedule) => (
          <RoutedTabs base={`/schedules/${id}`} current={tab} tabs={tabsOf(schedule)} />
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ id, paused, last_run }: Schedule) {
  const meta = { refreshes: [SCHEDULES, CONVERSATIONS] };
  const pausing = useMutation({ mutationFn: () => changeSchedule(id, { paused: !paused }), meta });
  const running = useMutation({ mutationFn: () => runNow(id), meta });
  return (
    <>
      <Button
        variant="default"
        leftSection={paused ? <Play /> : <Pause />}
        loading={pausing.isPending}
        onClick={() => pausing.mutate()}
      >
        {paused ? t("Resume") : t("Pause")}
      </Button>
      <Button
        leftSection={<Zap />}
        disabled={isGoing(last_run)}
        loading={running.isPending}
        onClick={() => running.mutate()}
      >
        {t("Run now")}
      </Button>
    </>
  );
}

function Settings({ schedule }: { schedule: Schedule }) {
  const [, navigate] = useLocation();
  const deleting = useMutation({
    mutationFn: () => deleteSchedule(schedule.id),
    onSuccess: () => navigate("/schedules"),
    meta: { refreshes: [scheduleList.queryKey] },
  });
  const ask = () =>
    askFirst({
      title: t("Delete this schedule?"),
      consequence: t("It never runs again. The conversations of its past runs stay."),
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  return (
    <ScheduleForm
      schedule={schedule}
      save={(fields) => changeSchedule(schedule.id, fields)}
      aside={
        <Button variant="subtle" color="red" mr="auto" loading={deleting.isPending} onClick={ask}>
          {t("Delete")}
        </Button>
      }
    />
  );
}
