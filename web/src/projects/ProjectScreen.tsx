import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { MessageSquarePlus } from "lucide-react";
import { lazy } from "react";
import { Link, useParams } from "wouter";

import { hasStatus } from "@/api/problem";
import { t } from "@/i18n";
import { BackLink } from "@/ui/BackLink";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { RoutedTabs, type Tab } from "@/ui/RoutedTabs";

import { POLL_MS, projectQuery, type Project } from "./api";
import { Board } from "./board/Board";
import { Members } from "./Members";
import { ProjectCollections } from "./ProjectCollections";
import { ProjectConversations } from "./ProjectConversations";
import { ProjectSettings } from "./ProjectSettings";

const ProjectFiles = lazy(() => import("@/workspace/ProjectFiles"));

export default function ProjectScreen() {
  const { id, tab } = useParams<{ id: string; tab?: string }>();
  const query = useQuery({ ...projectQuery(id), refetchInterval: POLL_MS });
  // Someone who has just been removed must not be left looking at it.
  const project = hasStatus(query.error, 404) ? undefined : query.data;
  return (
    <Page
      title={project?.name ?? t("Project")}
      description={project?.description}
      trail={<BackLink href="/projects" label={t("Projects")} />}
      actions={
        project &&
        project.role !== "viewer" && (
          <Button component={Link} href={`/?project=${id}`} leftSection={<MessageSquarePlus />}>
            {t("Chat in this project")}
          </Button>
        )
      }
    >
      <Loaded query={{ ...query, data: project }}>
        {(loaded) => <RoutedTabs base={`/projects/${id}`} current={tab} tabs={tabsOf(loaded)} />}
      </Loaded>
    </Page>
  );
}

function tabsOf(project: Project): Tab[] {
  const files = <ProjectFiles projectId={project.id} readOnly={project.role === "viewer"} />;
  return [
    { name: "board", label: t("Board"), content: <Board project={project} /> },
    {
      name: "conversations",
      label: t("Conversations"),
      content: <ProjectConversations project={project} />,
    },
    {
      name: "collections",
      label: t("Collections"),
      content: <ProjectCollections project={project} />,
    },
    { name: "files", label: t("Files"), content: files },
    { name: "members", label: t("Members"), content: <Members project={project} /> },
    { name: "settings", label: t("Settings"), content: <ProjectSettings project={project} /> },
  ];
}
