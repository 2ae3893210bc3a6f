import { Badge, Loader } from "@mantine/core";

import type { Document, TaskStatus } from "@/api/types";
import { t, type Phrase } from "@/i18n";

type Status = TaskStatus | Document["status"];

const LOOKS: Record<Status, [Phrase, string]> = {
  queued: ["Queued", "gray"],
  running: ["Running", "blue"],
  waiting: ["Waiting for approval", "orange"],
  stopped: ["Stopped", "gray"],
  completed: ["Completed", "well"],
  failed: ["Failed", "red"],
  indexing: ["Indexing", "blue"],
  ready: ["Ready", "well"],
};

export function StatusBadge({ status }: { status: Status }) {
  const [name, color] = LOOKS[status];
  return (
    <Badge
      color={color}
      miw="max-content"
      leftSection={color === "blue" && <Loader size={9} color="blue" />}
    >
      {t(name)}
    </Badge>
  );
}
