import { Text } from "@mantine/core";
import { Brain } from "lucide-react";
import { memo } from "react";

import { t } from "@/i18n";
import { Markdown } from "@/markdown/Markdown";
import { Fold } from "@/ui/Fold";

import type { Part } from "../events/progress";
import { RetrievalStages } from "./RetrievalStages";
import { ToolCard, type Decide } from "./ToolCard";

/** One thing that the model did on the way to its answer. */
export const Work = memo(function Work({ part, decide }: { part: Part; decide?: Decide }) {
  switch (part.kind) {
    case "text":
      return <Markdown text={part.text} maths />;
    case "reasoning":
      return (
        <Fold icon={<Brain />} label={t("Reasoning")}>
          <Text size="sm" c="dimmed" style={{ whiteSpace: "pre-wrap" }}>
            {part.text.trim()}
          </Text>
        </Fold>
      );
    case "retrieval":
      return <RetrievalStages stages={part.stages} />;
    case "tool":
      return <ToolCard call={part} decide={decide} />;
  }
});
