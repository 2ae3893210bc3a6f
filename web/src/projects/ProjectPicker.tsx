import { Menu } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight, FolderKanban } from "lucide-react";
import { Link } from "wouter";

import { Pill } from "@/chat/attachments/Pill";
import { t } from "@/i18n";
import type { SetupProps } from "@/shell/features";

import { projectsQuery } from "./api";

const NONE = "none";

export default function ProjectPicker({ value, onChange }: SetupProps) {
  const all = useQuery(projectsQuery).data ?? [];
  const chosen = all.find(({ id }) => id === value.project_id);
  const offered = all.filter((project) => project === chosen || project.role !== "viewer");
  if (!value.project_id && !(onChange && offered.length)) return null;
  return (
    <Menu position="top-start" width={280}>
      <Menu.Target>
        <Pill icon={FolderKanban} on={!!value.project_id}>
          {chosen?.name ?? t("Project")}
        </Pill>
      </Menu.Target>
      <Menu.Dropdown mah={340} style={{ overflowY: "auto" }}>
        <Menu.Label>{t("A project's members read the whole conversation")}</Menu.Label>
        <Menu.RadioGroup
          value={value.project_id ?? NONE}
          onChange={(id) => onChange?.({ ...value, project_id: id === NONE ? null : id })}
        >
          {[{ id: NONE, name: t("No project") }, ...offered].map(({ id, name }) => (
            <Menu.RadioItem key={id} value={id} disabled={!onChange} closeMenuOnClick>
              {name}
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        {chosen && (
          <>
            <Menu.Divider />
            <Menu.Item
              component={Link}
              href={`/projects/${chosen.id}`}
              leftSection={<ArrowRight />}
            >
              {t("Open the project")}
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
