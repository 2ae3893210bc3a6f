import { Spoiler } from "@mantine/core";

import { t } from "@/i18n";
import { Markdown } from "@/markdown/Markdown";

import classes from "./Excerpt.module.css";

/** The start of an answer. */
export function Excerpt({ text }: { text: string }) {
  return (
    <Spoiler
      maxHeight={130}
      showLabel={t("Show more")}
      hideLabel={t("Show less")}
      classNames={classes}
    >
      <Markdown text={text} />
    </Spoiler>
  );
}
