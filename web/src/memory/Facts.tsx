import { Anchor, Button, Group, Text, TextInput } from "@mantine/core";
import { useDebouncedState, useInputState } from "@mantine/hooks";
import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Pin, Search } from "lucide-react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";
import { ShowMore } from "@/ui/ShowMore";

import { addFact, changeFact, factList, forgetFact, meta, type Fact } from "./api";
import { Line } from "./Line";

export function Facts() {
  const [q, setQ] = useDebouncedState("", 250);
  const facts = useInfiniteQuery({ ...factList(q), placeholderData: keepPreviousData });
  const none = q
    ? t("No fact has those words.")
    : t("Nothing yet. Add a fact here, or say “remember that…” in a chat.");
  return (
    <Section
      title={t("Facts")}
      description={t(
        "When they don't all fit the prompt, the agent gets the pinned ones and the most relevant.",
      )}
      action={
        <TextInput
          aria-label={t("Find a fact")}
          placeholder={t("Find a fact")}
          size="xs"
          maxLength={200}
          leftSection={<Search />}
          onChange={(event) => setQ(event.currentTarget.value)}
        />
      }
    >
      <NewFact />
      <Loaded query={facts}>
        {(all) =>
          all.length ? (
            all.map((fact) => <FactLine key={fact.id} {...fact} />)
          ) : (
            <Text size="sm" c="dimmed">
              {none}
            </Text>
          )
        }
      </Loaded>
      <ShowMore query={facts} />
    </Section>
  );
}

function NewFact() {
  const [text, setText] = useInputState("");
  const adding = useMutation({ mutationFn: addFact, onSuccess: () => setText(""), meta });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        adding.mutate(text);
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <TextInput
          aria-label={t("Something to remember")}
          placeholder={t("Something to remember")}
          flex={1}
          maxLength={500}
          value={text}
          onChange={setText}
        />
        <Button type="submit" disabled={!text.trim()} loading={adding.isPending}>
          {t("Add")}
        </Button>
      </Group>
    </form>
  );
}

function FactLine({ id, text, pinned, conversation_id, created_at }: Fact) {
  const pinning = useMutation({ mutationFn: () => changeFact(id, { pinned: !pinned }), meta });
  const source = conversation_id ? (
    <Anchor component={Link} href={`/c/${conversation_id}`} inherit>
      {t("From a conversation")}
    </Anchor>
  ) : (
    t("Added by you")
  );
  return (
    <Line
      text={text}
      note={
        <>
          {source} · {formatTime(created_at)}
        </>
      }
      rewrite={(to) => changeFact(id, { text: to })}
      forget={() => forgetFact(id)}
    >
      <IconButton
        icon={Pin}
        label={t("Always recall")}
        aria-pressed={pinned}
        {...(pinned && { variant: "filled", color: "well" })}
        onClick={() => pinning.mutate()}
      />
    </Line>
  );
}
