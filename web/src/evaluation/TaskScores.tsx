import { SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import type { Schemas } from "@/api/types";
import { t, type Phrase } from "@/i18n";
import { Loaded } from "@/ui/Loaded";

import { assessmentQuery } from "./api";
import { Marks } from "./Marks";
import { DIMENSIONS, FIGURES, formatScore } from "./names";

const REVIEWS: Record<Schemas["AssessmentView"]["review"], Phrase> = {
  none: "Only rules have scored this answer. A dash means not measured.",
  due: "The judge will review this answer in a few minutes.",
  done: "The judge has reviewed this answer.",
  over_budget: "The day's budget for the judge was spent before this answer.",
  failed: "The judge could not review this answer.",
};

export default function TaskScores({ taskId }: { taskId: string }) {
  return (
    <Loaded query={useQuery(assessmentQuery(taskId))}>
      {({ scores, marks, review }) =>
        marks.length ? (
          <Stack gap="sm">
            <SimpleGrid cols={3} spacing="xs">
              {(["score", ...DIMENSIONS] as const).map((name) => (
                <div key={name}>
                  <Text size="xs" c="dimmed">
                    {t(FIGURES[name])}
                  </Text>
                  <Text fw={600}>
                    {formatScore(name === "score" ? scores.score : scores.dimensions[name])}
                  </Text>
                </div>
              ))}
            </SimpleGrid>
            <Marks marks={marks} />
            <Text size="xs" c="dimmed">
              {t(REVIEWS[review])}
            </Text>
          </Stack>
        ) : (
          <Text size="sm" c="dimmed">
            {t("This task has no scores. One that is running or was stopped gets none.")}
          </Text>
        )
      }
    </Loaded>
  );
}
