import { Badge, Button, Group, Paper, SimpleGrid, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { FolderKanban, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";

import { t } from "@/i18n";
import { closeDialog, openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import { createProject, projectsQuery, type Project } from "./api";
import { ROLES } from "./labels";
import { ProjectForm, type Wording } from "./ProjectForm";

export default function ProjectsScreen() {
  const projects = useQuery(projectsQuery);
  return (
    <Page
      title={t("Projects")}
      description={t("Conversations, documents and a board that a team shares.")}
      actions={!!projects.data?.length && <NewProject />}
    >
      <Loaded query={projects}>
        {(all) =>
          all.length ? (
            <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }}>
              {all.map((project) => (
                <ProjectCard key={project.id} {...project} />
              ))}
            </SimpleGrid>
          ) : (
            <Empty
              icon={FolderKanban}
              title={t("No projects yet")}
              hint={t("Make one, give it instructions, and add the people you work with.")}
            >
              <NewProject />
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function NewProject() {
  const [, navigate] = useLocation();
  const save = async (wording: Wording) => {
    navigate(`/projects/${(await createProject(wording)).id}`);
    closeDialog();
  };
  const ask = () => openDialog(t("New project"), <ProjectForm save={save} />, "lg");
  return (
    <Button leftSection={<Plus />} onClick={ask}>
      {t("New project")}
    </Button>
  );
}

function ProjectCard({ id, name, description, members, role }: Project) {
  return (
    <Paper component={Link} href={`/projects/${id}`} withBorder p="md" c="inherit" className="card">
      <Text fw={600} truncate>
        {name}
      </Text>
      <Text size="sm" c="dimmed" lineClamp={2} mih={40} my={6}>
        {description}
      </Text>
      <Group justify="space-between">
        <Text size="xs" c="dimmed">
          {t("{{count}} members", { count: Object.keys(members).length })}
        </Text>
        <Badge color={ROLES[role].color}>{t(ROLES[role].label)}</Badge>
      </Group>
    </Paper>
  );
}
