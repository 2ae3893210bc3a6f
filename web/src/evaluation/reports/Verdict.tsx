import { Badge, Loader } from "@mantine/core";

import { t, type Phrase } from "@/i18n";

import type { Report, Run } from "../api";

export const VERDICTS: Record<Report["verdict"], [Phrase, string]> = {
  passed: ["Gate passed", "well"],
  failed: ["Gate failed", "red"],
  void: ["Void", "orange"],
};

export function Verdict({ run }: { run: Run }) {
  const [name, color] = run.report ? VERDICTS[run.report.verdict] : [];
  return (
    <Badge
      color={color ?? "blue"}
      miw="max-content"
      leftSection={!name && <Loader size={9} color="blue" />}
    >
      {name ? t(name) : `${run.done} / ${run.total}`}
    </Badge>
  );
}
