import { Button, Stack } from "@mantine/core";
import { memo, useEffect, useMemo, useRef, useState } from "react";

import { t } from "@/i18n";
import { Markdown } from "@/markdown/Markdown";
import { rehypePassage, type Span } from "@/markdown/passage";

import { leavesOf, type Leaf } from "./leaves";

/** A document's Markdown, opened at a passage. Only the part around it is drawn at first. */
export function Reader({ text, span }: { text: string; span?: Span }) {
  const leaves = useMemo(() => leavesOf(text), [text]);
  const leafAt = (offset: number) =>
    Math.max(
      0,
      leaves.findLastIndex(({ start }) => start <= offset),
    );
  const [first, setFirst] = useState(leafAt((span?.start ?? 0) - 1_000));
  const [last, setLast] = useState(leafAt((span?.end ?? 0) + 3_000));

  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const mark = root.current?.querySelector("mark");
    mark?.style.setProperty("scroll-margin-top", "25vh");
    mark?.scrollIntoView({ block: "start" });
  }, []);

  return (
    <Stack ref={root} gap="sm">
      {first > 0 && (
        <Button variant="default" size="xs" onClick={() => setFirst(first - 1)}>
          {t("Show earlier text")}
        </Button>
      )}
      {leaves.slice(first, last + 1).map((leaf) => (
        <LeafText key={leaf.start} text={text} leaf={leaf} span={span} />
      ))}
      {last < leaves.length - 1 && (
        <Button variant="default" size="xs" onClick={() => setLast(last + 3)}>
          {t("Show more")}
        </Button>
      )}
    </Stack>
  );
}

const LeafText = memo(function LeafText({
  text,
  leaf,
  span,
}: {
  text: string;
  leaf: Leaf;
  span?: Span;
}) {
  const source = leaf.prefix + text.slice(leaf.start, leaf.end);
  if (!span || span.end <= leaf.start || span.start >= leaf.end) return <Markdown text={source} />;
  const shift = leaf.prefix.length - leaf.start;
  const within = { start: Math.max(span.start, leaf.start) + shift, end: span.end + shift };
  return <Markdown text={source} plugins={[[rehypePassage, { source, span: within }]]} />;
});
