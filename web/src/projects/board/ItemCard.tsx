import { Group, Menu, Paper, Text, UnstyledButton } from "@mantine/core";
import { ArrowRightLeft, Bot } from "lucide-react";

import { useUserName } from "@/api/instance";
import { language, t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import type { Project, WorkItem } from "../api";
import { choices, COLUMNS } from "../labels";
import { ItemForm } from "./ItemForm";

export const DRAGGED = "application/x-stepwell-work-item";
export type Move = Pick<WorkItem, "id" | "status">;

interface Props {
  project: Project;
  item: WorkItem;
  onMove?: (move: Move) => void;
}

export function ItemCard({ project, item, onMove }: Props) {
  const { id, title, status, due_on } = item;
  const assignee = useUserName(item.assignee_id ?? "");
  const open = () =>
    openDialog(`#${id}`, <ItemForm project={project} item={item} status={status} />);
  return (
    <Paper
      component="article"
      aria-label={title}
      withBorder
      p="xs"
      draggable={!!onMove}
      onDragStart={(event) => event.dataTransfer.setData(DRAGGED, String(id))}
    >
      <UnstyledButton fz="sm" fw={500} w="100%" style={{ overflowWrap: "anywhere" }} onClick={open}>
        {title}
      </UnstyledButton>
      <Group gap={6} wrap="nowrap" c="dimmed" mih={24}>
        <Text size="xs" flex={1} truncate>
          {[`#${id}`, assignee].filter(Boolean).join(" · ")}
        </Text>
        {due_on && <DueDate day={due_on} done={status === "done"} />}
        {item.conversation_id && <Bot role="img" aria-label={t("Changed by the agent")} />}
        {onMove && (
          <Menu>
            <Menu.Target>
              <IconButton icon={ArrowRightLeft} size="sm" label={t("Move")} />
            </Menu.Target>
            <Menu.Dropdown>
              {choices(COLUMNS).map(({ value, label }) => (
                <Menu.Item
                  key={value}
                  disabled={value === status}
                  onClick={() => onMove({ id, status: value })}
                >
                  {label}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        )}
      </Group>
    </Paper>
  );
}

function DueDate({ day, done }: { day: string; done: boolean }) {
  const ends = new Date(`${day}T23:59:59`);
  const late = !done && ends < new Date();
  return (
    <Text
      size="xs"
      flex="none"
      fw={late ? 600 : undefined}
      c={late ? "var(--mantine-color-error)" : undefined}
    >
      {ends.toLocaleDateString(language(), { month: "short", day: "numeric" })}
    </Text>
  );
}
