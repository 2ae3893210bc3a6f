import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { CalendarClock, Plus } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { ShowMore } from "@/ui/ShowMore";
import { StatusBadge } from "@/ui/StatusBadge";

import { pollFor, scheduleList, type Schedule } from "./api";
import { describe, fromNow } from "./words";

export default function SchedulesScreen() {
  const schedules = useInfiniteQuery({ ...scheduleList, refetchInterval: pollFor(null) });
  const create = (
    <Button component={Link} href="/schedules/new" leftSection={<Plus />}>
      {t("New schedule")}
    </Button>
  );
  return (
    <Page
      title={t("Schedules")}
      description={t("Prompts that run by the clock. Their results reach your inbox.")}
      actions={!!schedules.data?.length && create}
    >
      <Loaded query={schedules}>
        {(all) => (
          <Stack gap="xs">
            {all.map((schedule) => (
              <Row key={schedule.id} schedule={schedule} />
            ))}
            {!all.length && (
              <Empty
                icon={CalendarClock}
                title={t("No schedules yet")}
                hint={t(
                  "Have an expert write a report each Monday, or check on something each morning.",
                )}
              >
                {create}
              </Empty>
            )}
            <ShowMore query={schedules} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Row({ schedule }: { schedule: Schedule }) {
  const { id, name, paused, next_times, last_run } = schedule;
  const idle = paused ? t("Paused") : t("No more runs");
  return (
    <Paper
      component={Link}
      href={`/schedules/${id}`}
      withBorder
      p="md"
      c="inherit"
      className="card"
    >
      <Group gap="sm">
        <Stack gap={2} flex="1 1 16rem" miw={0}>
          <Text fw={600} truncate>
            {name}
          </Text>
          <Text size="sm" c="dimmed">
            {describe(schedule)}
          </Text>
        </Stack>
        <Text size="sm" c="dimmed">
          {next_times[0] ? t("Next: {{when}}", { when: fromNow(next_times[0]) }) : idle}
        </Text>
        {last_run?.status && <StatusBadge status={last_run.status} />}
      </Group>
    </Paper>
  );
}
