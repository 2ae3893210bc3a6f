import { Badge, Button, Group } from "@mantine/core";
import { Globe } from "lucide-react";
import { useState } from "react";

import type { Citation } from "@/api/types";
import { t } from "@/i18n";

import { SourceLink } from "./SourceLink";
import classes from "./Turn.module.css";

/** A review of a whole collection can cite hundreds. */
const AT_FIRST = 8;

export function Sources({ citations }: { citations: readonly Citation[] }) {
  const [all, setAll] = useState(false);
  if (!citations.length) return null;
  const shown = citations.toSorted((a, b) => a.n - b.n).slice(0, all ? undefined : AT_FIRST);
  return (
    <Group gap={6} mt={6} role="group" aria-label={t("Sources")}>
      {shown.map((citation, index) => (
        <SourceLink
          key={index}
          citation={citation}
          className={classes.source}
          title={citation.title || citation.path}
        >
          <span className={classes.mark}>{citation.n}</span>
          <span className={classes.sourceName}>{shortName(citation)}</span>
          {citation.page != null && (
            <span className={classes.page}>{t("p. {{page}}", { page: citation.page })}</span>
          )}
          {citation.kind === "web" && (
            <Badge size="sm" color="blue" flex="none" leftSection={<Globe style={{ width: 11 }} />}>
              {t("Web")}
            </Badge>
          )}
        </SourceLink>
      ))}
      {shown.length < citations.length && (
        <Button variant="subtle" size="compact-xs" onClick={() => setAll(true)}>
          {t("Show all {{count}}", { count: citations.length })}
        </Button>
      )}
    </Group>
  );
}

function shortName({ kind, path, title }: Citation): string {
  if (kind === "item") return title;
  if (kind === "web") return URL.canParse(path) ? new URL(path).hostname : path;
  return path.split("/").at(-1) ?? path;
}
