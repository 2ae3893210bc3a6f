import { Alert, Button, Group, Loader, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleAlert, Play } from "lucide-react";

import type { TaskStatus } from "@/api/types";
import { t } from "@/i18n";

interface Props {
  status: TaskStatus;
  connected: boolean;
  failure: string | null | undefined;
  /** Absent for those who may only watch. */
  resume?: () => Promise<void>;
}

/** Says what keeps a turn from being complete, and offers the way on. */
export function Standing({ status, connected, failure, resume }: Props) {
  switch (status) {
    case "queued":
    case "running":
      return (
        <Group gap="xs" h={28} role="status" aria-label={t("Working")}>
          <Loader type="dots" size={22} />
          {!connected && (
            <Text size="sm" c="dimmed">
              {t("Reconnecting. Nothing is lost.")}
            </Text>
          )}
        </Group>
      );
    case "waiting":
      return (
        <Text size="sm" c="dimmed">
          {resume ? t("Waiting for approval") : t("Waiting for its sender or the owner to approve")}
        </Text>
      );
    case "stopped":
      return (
        <Group gap="sm" mt={4}>
          <Text size="sm" c="dimmed">
            {t("Stopped")}
          </Text>
          {resume && <Resume resume={resume} />}
        </Group>
      );
    case "failed":
      return (
        <Alert color="red" icon={<CircleAlert />} p="sm" mt={4}>
          <Group justify="space-between" gap="xs">
            <span>{failure ?? t("Failed")}</span>
            {resume && <Resume resume={resume} />}
          </Group>
        </Alert>
      );
    case "completed":
      return null;
  }
}

function Resume({ resume }: { resume: () => Promise<void> }) {
  const resuming = useMutation({ mutationFn: resume });
  return (
    <Button
      size="xs"
      variant="default"
      leftSection={<Play />}
      loading={resuming.isPending}
      onClick={() => resuming.mutate()}
    >
      {t("Resume")}
    </Button>
  );
}
