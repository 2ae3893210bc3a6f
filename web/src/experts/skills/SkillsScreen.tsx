import { Anchor, Button, Group, Paper, Stack, Switch, Text, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, Search } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";

import { t } from "@/i18n";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { EXPERTS } from "../api";
import { ImportButton } from "../ImportButton";
import { OwnerBadge } from "../Ownership";
import { importSkills, SKILLS, skillsQuery, switchSkill, type Skill } from "./api";

const ORDER = ["own", "shared", "builtin"];

async function bring(file: File, replace: boolean) {
  const { items } = await importSkills(file, replace);
  notifications.show({ message: t("Imported {{count}} skills", { count: items.length }) });
}

export default function SkillsScreen() {
  const skills = useQuery(skillsQuery);
  const [sought, setSought] = useState("");
  const matches = ({ name, description }: Skill) =>
    `${name} ${description}`.toLowerCase().includes(sought.trim().toLowerCase());
  const actions = (
    <>
      <ImportButton accept=".md,.zip,.skill" send={bring} refreshes={[SKILLS, EXPERTS]} />
      <Button component={Link} href="/skills/new" leftSection={<Plus />}>
        {t("New skill")}
      </Button>
    </>
  );
  return (
    <Page
      title={t("Skills")}
      description={t(
        "Procedures to call with /name. The assistant picks by itself from those that are on.",
      )}
      actions={actions}
    >
      <TextInput
        type="search"
        leftSection={<Search />}
        aria-label={t("Find a skill")}
        placeholder={t("Find a skill")}
        value={sought}
        onChange={({ target }) => setSought(target.value)}
      />
      <Loaded query={skills}>
        {(all) =>
          all.some(matches) ? (
            <Stack gap="xs">
              {all
                .filter(matches)
                .toSorted((a, b) => ORDER.indexOf(a.origin) - ORDER.indexOf(b.origin))
                .map((skill) => (
                  <Row key={skill.id} skill={skill} />
                ))}
            </Stack>
          ) : (
            <Empty
              icon={Search}
              title={t("No skill matches")}
              hint={t("Try other words, write a new skill, or import a SKILL.md or a zip.")}
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function Row({ skill }: { skill: Skill }) {
  const { id, name, description } = skill;
  const switching = useMutation({
    mutationFn: (on: boolean) => switchSkill(id, on),
    meta: { refreshes: [SKILLS] },
  });
  return (
    <Paper withBorder px="md" py="sm">
      <Group wrap="nowrap" gap="sm">
        <Stack gap={2} flex={1} miw={0}>
          <Group gap="xs" wrap="nowrap">
            <Anchor component={Link} href={`/skills/${id}`} size="sm" fw={600} truncate>
              /{name}
            </Anchor>
            <OwnerBadge thing={skill} />
          </Group>
          <Text size="sm" c="dimmed" lineClamp={2}>
            {description}
          </Text>
        </Stack>
        <Switch
          aria-label={t("Let the assistant pick {{name}}", { name })}
          checked={switching.isPending ? switching.variables : skill.on}
          onChange={({ target }) => switching.mutate(target.checked)}
        />
      </Group>
    </Paper>
  );
}
