import { Alert } from "@mantine/core";
import { CircleAlert, CircleCheck } from "lucide-react";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatDuration } from "@/i18n/format";

export function ProbeResult({ probe }: { probe: Schemas["Probe"] | undefined }) {
  if (!probe) return null;
  if (probe.outcome === "connected") {
    return (
      <Alert p="xs" icon={<CircleCheck />}>
        {t("Connected in {{time}}", { time: formatDuration(probe.milliseconds) })}
      </Alert>
    );
  }
  const titles = {
    bad_key: t("The key was refused"),
    unknown_model: t("Unknown model"),
    timeout: t("No answer in time"),
    unreachable: t("Unreachable"),
    other: t("Failed"),
  };
  return (
    <Alert p="xs" color="red" icon={<CircleAlert />} title={titles[probe.outcome]}>
      {probe.message}
    </Alert>
  );
}
