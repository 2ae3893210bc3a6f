import { Stack, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";

import { Glimpses } from "@/documents/Stages";
import { t } from "@/i18n";
import { formatDuration, formatNumber } from "@/i18n/format";
import { Verbatim } from "@/ui/Verbatim";

import { lengthOf, nameOf, startOf, type Span } from "./spans";
import classes from "./Waterfall.module.css";

/** Each step as a bar on the task's own time line. */
export function Waterfall({ spans }: { spans: readonly Span[] }) {
  const [root, ...steps] = spans;
  if (!root || steps.length === 0)
    return (
      <Text size="sm" c="dimmed">
        {t("No step has been recorded yet.")}
      </Text>
    );
  return (
    <div>
      {steps.map((span) => (
        <Row key={span.id} span={span} root={root} />
      ))}
    </div>
  );
}

function Row({ span, root }: { span: Span; root: Span }) {
  const [open, setOpen] = useState(false);
  const share = (ms: number) => `${(100 * ms) / Math.max(1, lengthOf(root))}%`;
  const place = { left: share(startOf(span) - startOf(root)), width: share(lengthOf(span)) };
  const outcome = {
    ok: formatDuration(lengthOf(span)),
    error: t("Failed"),
    unfinished: t("Unfinished"),
  };
  return (
    <div data-kind={span.kind} data-status={span.status} className={classes.step}>
      <UnstyledButton className={classes.row} aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className={classes.name} data-nested={span.parent_id !== root.id || undefined}>
          {nameOf(span)}
        </span>
        <span className={classes.track}>
          <span className={classes.bar} style={place} />
        </span>
        <span className={classes.time}>{outcome[span.status]}</span>
      </UnstyledButton>
      {open && <Details span={span} offset={startOf(span) - startOf(root)} />}
    </div>
  );
}

function Details({ span, offset }: { span: Span; offset: number }) {
  const { usage } = span;
  return (
    <Stack gap="xs" className={classes.details}>
      <Text size="xs" c="dimmed">
        {t("Began at {{start}} and took {{length}}", {
          start: formatDuration(offset),
          length: formatDuration(lengthOf(span)),
        })}
      </Text>
      {usage && (
        <Text size="xs">
          {usage.model} ·{" "}
          {t("{{input}} in, {{output}} out", {
            input: formatNumber(usage.input_tokens),
            output: formatNumber(usage.output_tokens),
          })}
        </Text>
      )}
      {span.input && <Verbatim label={t("Input")} text={span.input} />}
      {span.output && <Verbatim label={t("Output")} text={span.output} />}
      {span.error && <Verbatim label={t("Error")} text={span.error} />}
      <Glimpses evidence={span.evidence} />
    </Stack>
  );
}
