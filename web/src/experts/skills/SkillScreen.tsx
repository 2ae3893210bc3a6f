import { Button, Paper, Stack, Textarea, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { useState } from "react";
import { useLocation, useParams } from "wouter";

import { refresh } from "@/api/cache";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Markdown } from "@/markdown/Markdown";
import { BackLink } from "@/ui/BackLink";
import { closeDialog, openDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { EXPERTS } from "../api";
import { FileList } from "../FileList";
import { OwnerActions, type Kind } from "../Ownership";
import { useUnsaved } from "../useUnsaved";
import {
  addSkillFile,
  copySkill,
  deleteSkill,
  exportSkill,
  readSkillFile,
  removeSkillFile,
  rewordSkill,
  shareSkill,
  skillQuery,
  SKILLS,
  writeSkill,
  type SkillDetail,
} from "./api";

const NEW = "new";
const STALE = [SKILLS, EXPERTS];

export default function SkillScreen() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ ...skillQuery(id), enabled: id !== NEW });
  const skill = query.data;
  return (
    <Page
      title={id === NEW ? t("New skill") : skill ? `/${skill.name}` : t("Skills")}
      description={skill?.right === "read" && skill.description}
      trail={<BackLink href="/skills" label={t("Skills")} />}
      actions={skill && <Actions skill={skill} />}
    >
      {id === NEW ? (
        <SkillForm />
      ) : (
        <Loaded query={query}>{(loaded) => <Body key={id} skill={loaded} />}</Loaded>
      )}
    </Page>
  );
}

function Body({ skill }: { skill: SkillDetail }) {
  const owned = skill.right === "own";
  const changes = {
    add: (path: string, file: File) => addSkillFile(skill.id, path, file),
    remove: (path: string) => removeSkillFile(skill.id, path),
    refreshes: STALE,
  };
  return (
    <Stack>
      {owned ? (
        <SkillForm skill={skill} />
      ) : (
        <Paper withBorder p="lg">
          <Markdown text={skill.instructions} />
        </Paper>
      )}
      <FileList
        title={t("Scripts and resources")}
        description={t("The assistant can read them, and run the scripts in its sandbox.")}
        files={skill.files}
        read={(path) => readSkillFile(skill.id, path)}
        changes={owned ? changes : undefined}
      />
    </Stack>
  );
}

function SkillForm({ skill }: { skill?: SkillDetail }) {
  const [, navigate] = useLocation();
  const unsaved = useUnsaved<Schemas["NewSkill"]>(`skill.${skill?.id ?? NEW}`);
  const values = { name: "", description: "", instructions: "", ...skill, ...unsaved.edits };
  const { name, description, instructions } = values;
  const saving = useMutation({
    async mutationFn() {
      if (skill) await rewordSkill(skill.id, { description, instructions });
      const { id } = skill ?? (await writeSkill({ name, description, instructions }));
      await refresh(...STALE);
      unsaved.clear();
      navigate(`/skills/${id}`, { replace: true });
    },
    meta: { success: t("Saved"), showsError: true },
  });
  const text = (field: keyof Schemas["NewSkill"]) => ({
    required: true,
    value: values[field],
    onChange: ({ target }: { target: { value: string } }) =>
      unsaved.change({ [field]: target.value }),
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate} disabled={!unsaved.any}>
      {!skill && <TextInput {...nameField()} {...text("name")} />}
      <Textarea
        label={t("Description")}
        description={t(
          "What it does, and when to use it. This is all that the assistant sees when it picks a skill.",
        )}
        maxLength={1024}
        autosize
        {...text("description")}
      />
      <Textarea
        label={t("Instructions")}
        description={t("The steps, and the form of the result. Markdown works.")}
        autosize
        minRows={10}
        maxRows={30}
        {...text("instructions")}
      />
    </Form>
  );
}

function nameField() {
  const description = t("Lowercase letters, digits and hyphens, as in refund-request.");
  return { label: t("Name"), description, maxLength: 64, autoCapitalize: "none" };
}

function Actions({ skill }: { skill: SkillDetail }) {
  const [, navigate] = useLocation();
  const kind: Kind = {
    list: "/skills",
    queries: SKILLS,
    share: shareSkill,
    pack: exportSkill,
    remove: deleteSkill,
    sharingMeans: t("They can read it, call it by name and give it to their experts."),
    deletingMeans: t("It goes for everyone. Experts that have it keep their copies."),
  };
  const form = <CopyForm skill={skill} onCopied={(id) => navigate(`/skills/${id}`)} />;
  return (
    <>
      <OwnerActions thing={skill} kind={kind} />
      <Button
        variant="default"
        leftSection={<Copy />}
        onClick={() => openDialog(t("Make a copy"), form)}
      >
        {t("Make a copy")}
      </Button>
    </>
  );
}

function CopyForm({ skill, onCopied }: { skill: SkillDetail; onCopied: (id: string) => void }) {
  const [name, setName] = useState(skill.right === "own" ? `${skill.name}-2` : skill.name);
  const copying = useMutation({
    mutationFn: () => copySkill(skill.id, name),
    onSuccess({ id }) {
      closeDialog();
      onCopied(id);
    },
    meta: { refreshes: STALE, showsError: true },
  });
  return (
    <Form saving={copying} onSubmit={copying.mutate} action={t("Create")}>
      <TextInput
        {...nameField()}
        data-autofocus
        required
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
    </Form>
  );
}
