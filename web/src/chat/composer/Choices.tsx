import { Paper, Text } from "@mantine/core";
import { useEffect, useImperativeHandle, useState, type Ref, type RefObject } from "react";

import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import classes from "./Composer.module.css";
import type { Mention } from "./mention";
import { useChoices, type Choice } from "./useChoices";

/** Offered each key that is pressed in the message box. Says whether it was used. */
export type Steer = (key: string) => boolean;

interface Props {
  mention: Mention;
  setup: SetupProps;
  box: RefObject<HTMLTextAreaElement | null>;
  steer: Ref<Steer>;
  onChoose: (choice: Choice) => void;
}

/** The list that `@` and `/` open. The keyboard stays in the message box. */
export default function Choices({ mention, setup, box, steer, onChoose }: Props) {
  const { choices, loading, error } = useChoices(mention, setup);
  const [markedId, setMarkedId] = useState<string>();
  const at = Math.max(
    0,
    choices.findIndex(({ id }) => id === markedId),
  );
  const marked = choices[at];

  useImperativeHandle(steer, () => (key) => {
    if (!marked) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) setMarkedId(choices.at((at + step) % choices.length)?.id);
    else if (key === "Enter" || key === "Tab") onChoose(marked);
    else return false;
    return true;
  });
  const option = marked && `choice-${marked.id}`;
  useEffect(() => {
    const field = box.current;
    if (!option || !field) return;
    document.getElementById(option)?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-controls", "choices");
    field.setAttribute("aria-activedescendant", option);
    return () => {
      field.removeAttribute("aria-controls");
      field.removeAttribute("aria-activedescendant");
    };
  }, [option, box]);

  if (!marked) {
    // What matches nothing may be an ordinary word, such as a handle or a path.
    if (mention.query && !error) return null;
    return (
      <Paper
        className={classes.choices}
        withBorder
        shadow="md"
        p="sm"
        fz="sm"
        c="dimmed"
        role="status"
      >
        {error?.message ?? (loading ? t("Loading") : t("There is nothing to choose here."))}
      </Paper>
    );
  }
  return (
    <Paper
      id="choices"
      role="listbox"
      aria-label={t("Suggestions")}
      className={classes.choices}
      withBorder
      shadow="md"
      p={4}
    >
      {choices.map((choice) => (
        <div
          key={choice.id}
          id={`choice-${choice.id}`}
          role="option"
          aria-selected={choice === marked}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(choice)}
        >
          <choice.icon />
          <Text size="sm" fw={500} flex="0 0 auto" maw="70%" truncate>
            {choice.name}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {choice.hint}
          </Text>
        </div>
      ))}
    </Paper>
  );
}
