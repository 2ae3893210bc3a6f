import { Button, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { COLLECTIONS } from "@/api/collections";
import { CONVERSATIONS } from "@/api/conversations";
import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { askFirst } from "@/ui/dialogs";
import { Section } from "@/ui/Section";

import { changeProject, deleteProject, projectsQuery, setRole, type Project } from "./api";
import { ProjectForm } from "./ProjectForm";

export function ProjectSettings({ project }: { project: Project }) {
  return (
    <Stack>
      <Section title={t("Name and instructions")}>
        <ProjectForm project={project} save={(wording) => changeProject(project.id, wording)} />
      </Section>
      <Parting project={project} />
    </Stack>
  );
}

/** The owner can delete the project, and the others can leave it. */
function Parting({ project }: { project: Project }) {
  const me = useMe();
  const [, navigate] = useLocation();
  const owns = project.role === "owner";
  const parting = useMutation({
    mutationFn: async () => {
      await (owns ? deleteProject(project.id) : setRole(project.id, me.id, null));
    },
    onSuccess: () => navigate("/projects"),
    meta: { refreshes: [projectsQuery.queryKey, CONVERSATIONS, COLLECTIONS] },
  });
  const title = owns ? t("Delete this project") : t("Leave this project");
  const consequence = owns
    ? t("Its board and files are deleted. Each conversation stays with its owner alone.")
    : t("You lose its conversations, board and files, and it loses the collections that you lent.");
  const action = owns ? t("Delete") : t("Leave");
  const ask = () => askFirst({ title, consequence, action, onConfirm: parting.mutate });
  return (
    <Section
      title={title}
      description={consequence}
      action={
        <Button variant="light" color="red" loading={parting.isPending} onClick={ask}>
          {action}
        </Button>
      }
    />
  );
}
