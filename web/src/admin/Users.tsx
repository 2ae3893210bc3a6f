import {
  Avatar,
  Badge,
  Button,
  Checkbox,
  Group,
  Stack,
  Table,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";

import { api, body } from "@/api/client";
import { usersQuery } from "@/api/instance";
import type { Schemas, User } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { signInLink } from "@/session/key";
import { CopyIcon } from "@/ui/CopyIcon";
import { DataTable } from "@/ui/DataTable";
import { closeDialog, openDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

export function Users() {
  const users = useQuery(usersQuery);
  const add = (
    <Button
      size="xs"
      leftSection={<Plus />}
      onClick={() => openDialog(t("Add a user"), <NewUser />)}
    >
      {t("Add a user")}
    </Button>
  );
  return (
    <Section
      title={t("Users")}
      description={t(
        "Nobody can sign up. Admins can't read other people's conversations or collections.",
      )}
      action={add}
    >
      <Loaded query={users}>
        {(all) => (
          <DataTable minWidth={440} headings={[t("Name"), t("Role"), t("Added")]}>
            {all
              .toSorted((a, b) => a.name.localeCompare(b.name))
              .map((user) => (
                <Row key={user.id} user={user} />
              ))}
          </DataTable>
        )}
      </Loaded>
    </Section>
  );
}

function Row({ user: { name, role, created_at } }: { user: User }) {
  return (
    <Table.Tr>
      <Table.Td fw={500}>
        <Group gap="xs" wrap="nowrap">
          <Avatar name={name} color="well" size={28} />
          {name}
        </Group>
      </Table.Td>
      <Table.Td>
        {role === "admin" ? (
          <Badge>{t("Administrator")}</Badge>
        ) : (
          <Badge color="gray">{t("Member")}</Badge>
        )}
      </Table.Td>
      <Table.Td c="dimmed">{formatTime(created_at)}</Table.Td>
    </Table.Tr>
  );
}

function NewUser() {
  const form = useForm({ initialValues: { name: "", admin: false } });
  const { name, admin } = form.values;
  const creating = useMutation({
    mutationFn: () =>
      body(api.POST("/api/users", { body: { name, role: admin ? "admin" : "member" } })),
    meta: { refreshes: [usersQuery.queryKey], showsError: true },
  });
  if (creating.data) return <Invitation user={creating.data} />;
  return (
    <Form saving={creating} action={t("Add")} disabled={!name.trim()} onSubmit={creating.mutate}>
      <TextInput label={t("Name")} data-autofocus {...form.getInputProps("name")} />
      <Checkbox
        label={t("Administrator")}
        description={t("Can change models, budgets and tools, and add users.")}
        {...form.getInputProps("admin", { type: "checkbox" })}
      />
    </Form>
  );
}

function Invitation({ user: { name, api_key } }: { user: Schemas["CreatedUser"] }) {
  const link = signInLink(api_key);
  return (
    <Stack>
      <Text size="sm">{t("Send {{name}} this link now. It can't be shown again.", { name })}</Text>
      <TextInput
        label={t("Sign-in link")}
        readOnly
        value={link}
        rightSection={<CopyIcon text={link} />}
      />
      <TextInput
        label={t("API key")}
        readOnly
        value={api_key}
        rightSection={<CopyIcon text={api_key} />}
      />
      <Button ml="auto" onClick={closeDialog}>
        {t("Done")}
      </Button>
    </Stack>
  );
}
