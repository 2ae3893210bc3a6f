import { useLocation } from "wouter";

import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { Page } from "@/ui/Page";

import { createSchedule } from "./api";
import { ScheduleForm } from "./ScheduleForm";

export default function NewScheduleScreen() {
  const [, navigate] = useLocation();
  return (
    <Page title={t("New schedule")} trail={<BackLink href="/schedules" label={t("Schedules")} />}>
      <ScheduleForm
        save={async (fields) => navigate(`/schedules/${(await createSchedule(fields)).id}`)}
      />
    </Page>
  );
}
