import { Badge, Button, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type DragEvent } from "react";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";

import { boardQuery, changeItem, type Project, type WorkItem } from "../api";
import { choices, COLUMNS } from "../labels";
import { DRAGGED, ItemCard, type Move } from "./ItemCard";
import { ItemForm } from "./ItemForm";

const SHOWN_AT_FIRST = 20;

export function Board({ project }: { project: Project }) {
  const query = boardQuery(project.id);
  const board = useQuery(query);
  const moving = useMutation({
    mutationFn: ({ id, status }: Move) => changeItem(project.id, id, { status }),
    meta: { refreshes: [query.queryKey] },
  });
  const placed = (item: WorkItem) =>
    moving.isPending && moving.variables.id === item.id ? { ...item, ...moving.variables } : item;
  const onMove = project.role === "viewer" ? undefined : moving.mutate;
  return (
    <Loaded query={board}>
      {(items) => (
        <Stack>
          <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="sm">
            {choices(COLUMNS).map(({ value }) => (
              <Column
                key={value}
                project={project}
                status={value}
                items={items.map(placed).filter(({ status }) => status === value)}
                onMove={onMove}
              />
            ))}
          </SimpleGrid>
          {!items.length && (
            <Text size="sm" c="dimmed" ta="center">
              {t(
                "The board is empty. Add a work item, or ask the agent to in a chat of this project.",
              )}
            </Text>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

interface ColumnProps {
  project: Project;
  status: WorkItem["status"];
  items: WorkItem[];
  onMove?: (move: Move) => void;
}

function Column({ project, status, items, onMove }: ColumnProps) {
  const [over, setOver] = useState(false);
  const [all, setAll] = useState(false);
  const name = t(COLUMNS[status].label);
  const ordered = status === "done" ? items.toSorted(newestFirst) : items;
  const add = () => openDialog(t("New work item"), <ItemForm project={project} status={status} />);
  const hover = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes(DRAGGED)) return;
    event.preventDefault();
    setOver(true);
  };
  const drop = (event: DragEvent) => {
    setOver(false);
    onMove?.({ id: Number(event.dataTransfer.getData(DRAGGED)), status });
  };
  return (
    <Paper
      component="section"
      aria-label={name}
      bg="var(--surface)"
      p="xs"
      mih={{ lg: 220 }}
      mod={{ over }}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      <Stack gap="xs">
        <Group gap="xs" pl={4} h={28}>
          <Title order={2} fz="sm">
            {name}
          </Title>
          <Badge color={COLUMNS[status].color} mr="auto">
            {items.length}
          </Badge>
          {onMove && (
            <IconButton icon={Plus} label={t("Add to {{name}}", { name })} onClick={add} />
          )}
        </Group>
        {ordered.slice(0, all ? undefined : SHOWN_AT_FIRST).map((item) => (
          <ItemCard key={item.id} project={project} item={item} onMove={onMove} />
        ))}
        {!all && items.length > SHOWN_AT_FIRST && (
          <Button variant="subtle" size="xs" onClick={() => setAll(true)}>
            {t("Show more")}
          </Button>
        )}
      </Stack>
    </Paper>
  );
}

function newestFirst(one: WorkItem, other: WorkItem) {
  return Date.parse(other.updated_at) - Date.parse(one.updated_at);
}
