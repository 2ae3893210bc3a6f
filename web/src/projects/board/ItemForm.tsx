import {
  Anchor,
  Button,
  Fieldset,
  Select,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";

import { useUserName } from "@/api/instance";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { askFirst, closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { addItem, boardQuery, changeItem, deleteItem, type Project, type WorkItem } from "../api";
import { choices, COLUMNS, usePeople } from "../labels";

interface Props {
  project: Project;
  item?: WorkItem;
  status: WorkItem["status"];
}

export function ItemForm({ project, item, status }: Props) {
  const { title = "", notes = "", assignee_id = null, due_on } = item ?? {};
  const form = useForm({
    initialValues: { title, notes, status, assignee_id, due_on: due_on ?? "" },
  });
  const people = usePeople(Object.keys(project.members));
  const saving = useMutation({
    mutationFn: () => {
      const fields = { ...form.values, due_on: form.values.due_on || null };
      // What was left alone isn't sent, so it can't undo another member's change.
      const touched = Object.entries(fields).filter(([name]) => form.isDirty(name));
      return item
        ? changeItem(project.id, item.id, Object.fromEntries(touched))
        : addItem(project.id, fields);
    },
    onSuccess: closeDialog,
    meta: { refreshes: [boardQuery(project.id).queryKey], showsError: true },
  });
  const locked = project.role === "viewer";
  return (
    <Form
      saving={saving}
      onSubmit={saving.mutate}
      disabled={locked || !form.values.title.trim() || !form.isDirty()}
      aside={item && !locked && <DeleteItem project={project} item={item} />}
    >
      <Fieldset variant="unstyled" disabled={locked}>
        <Stack>
          <TextInput
            label={t("Title")}
            data-autofocus
            maxLength={200}
            {...form.getInputProps("title")}
          />
          <Textarea
            label={t("Notes")}
            autosize
            minRows={3}
            maxRows={12}
            maxLength={5000}
            {...form.getInputProps("notes")}
          />
          <SimpleGrid cols={2}>
            <Select label={t("Status")} data={choices(COLUMNS)} {...form.getInputProps("status")} />
            <TextInput label={t("Due")} type="date" {...form.getInputProps("due_on")} />
          </SimpleGrid>
          <Select
            label={t("Assigned to")}
            clearable
            data={people}
            {...form.getInputProps("assignee_id")}
          />
        </Stack>
      </Fieldset>
      {item && <LastChange {...item} />}
    </Form>
  );
}

function LastChange({ updated_by, updated_at, conversation_id }: WorkItem) {
  const values = { name: useUserName(updated_by), time: formatTime(updated_at) };
  return (
    <Text size="xs" c="dimmed">
      {conversation_id ? (
        <Anchor component={Link} href={`/c/${conversation_id}`} inherit onClick={closeDialog}>
          {t("Changed by the agent for {{name}}, {{time}}", values)}
        </Anchor>
      ) : (
        t("Changed by {{name}}, {{time}}", values)
      )}
    </Text>
  );
}

function DeleteItem({ project, item }: { project: Project; item: WorkItem }) {
  const deleting = useMutation({
    mutationFn: () => deleteItem(project.id, item.id),
    onSuccess: closeDialog,
    meta: { refreshes: [boardQuery(project.id).queryKey] },
  });
  const ask = () =>
    askFirst({
      title: t("Delete this work item?"),
      consequence: item.title,
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });
  return (
    <Button variant="subtle" color="red" mr="auto" onClick={ask}>
      {t("Delete")}
    </Button>
  );
}
