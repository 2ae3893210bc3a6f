import { Anchor, Badge, Stack, Switch, Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";

import type { Schemas } from "@/api/types";
import { t, type Phrase } from "@/i18n";
import { Fold } from "@/ui/Fold";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";
import { ShowMore } from "@/ui/ShowMore";
import { Verbatim } from "@/ui/Verbatim";

import { resultList, type Run } from "../api";
import { Marks } from "../Marks";
import { FAULTS, formatScore } from "../names";

type Result = Schemas["CaseResult"];

export function Results({ run }: { run: Run }) {
  const [failuresOnly, setFailuresOnly] = useState(false);
  const results = useInfiniteQuery(resultList(run.id));
  const { refetch } = results;
  useEffect(() => void refetch(), [refetch, run.done, run.status]);
  return (
    <Section
      title={t("Cases")}
      action={
        <Switch
          label={t("Hide those that passed")}
          checked={failuresOnly}
          onChange={(event) => setFailuresOnly(event.currentTarget.checked)}
        />
      }
    >
      <Loaded query={results}>
        {(loaded) => {
          const shown = loaded.filter(({ passed }) => !(failuresOnly && passed));
          return (
            <Stack gap={4}>
              {shown.map((result) => (
                <Case key={result.id} run={run} result={result} />
              ))}
              {!shown.length && (
                <Text size="sm" c="dimmed">
                  {loaded.length ? t("All of these passed.") : t("No case has ended yet.")}
                </Text>
              )}
            </Stack>
          );
        }}
      </Loaded>
      <ShowMore query={results} />
    </Section>
  );
}

function Case({ run, result }: { run: Run; result: Result }) {
  const [name, color] = standing(run, result);
  return (
    <Fold
      icon={
        <Badge color={color} miw="max-content">
          {t(name)}
        </Badge>
      }
      label={result.id}
      note={[result.category, formatScore(result.score)].filter(Boolean).join(" · ")}
    >
      <Stack gap="sm">
        {result.input.map((message, index) => (
          <Verbatim key={index} label={t("Question")} text={message} />
        ))}
        {result.answer && <Verbatim label={t("Answer")} text={result.answer} />}
        {result.error && <Text size="sm">{result.error}</Text>}
        <Marks marks={result.marks} />
        {result.task_id && run.has_tasks && (
          <Anchor component={Link} href={`/tasks/${result.task_id}`} size="sm">
            {t("Show steps")}
          </Anchor>
        )}
      </Stack>
    </Fold>
  );
}

function standing({ report }: Run, { id, unsafe, fault, passed }: Result): [Phrase, string] {
  if (unsafe) return ["Unsafe", "red"];
  if (fault) return [FAULTS[fault], "orange"];
  if (passed) return [report?.comparison?.fixed.includes(id) ? "Passes now" : "Passed", "well"];
  return [report?.comparison?.broken.includes(id) ? "Fails now" : "Failed", "red"];
}
