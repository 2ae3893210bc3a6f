import {
  Anchor,
  Badge,
  Button,
  Group,
  Paper,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
  Title,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

import { COLLECTIONS } from "@/api/collections";
import type { Schemas } from "@/api/types";
import { CATALOGS } from "@/catalog/api";
import { t } from "@/i18n";
import { closeDialog, openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

import {
  draftExpert,
  examplesQuery,
  EXPERTS,
  expertsQuery,
  importExpert,
  installExample,
  type Expert,
} from "./api";
import { ImportButton } from "./ImportButton";
import { OwnerBadge } from "./Ownership";

const COLUMNS = { base: 1, xs: 2, lg: 3 };
const BROUGHT = [EXPERTS, COLLECTIONS, CATALOGS];

export default function ExpertsScreen() {
  const [, navigate] = useLocation();
  const experts = useQuery(expertsQuery);
  const examples = useQuery(examplesQuery).data?.filter(({ installed }) => !installed) ?? [];
  const open = ({ id }: Expert) => navigate(`/experts/${id}`);

  async function bring(file: File, replace: boolean) {
    const expert = await importExpert(file, replace);
    if (expert.left_out)
      notifications.show({
        message: t(
          "It names collections or catalogs that you can't read here. They were left out.",
        ),
      });
    open(expert);
  }

  const actions = (
    <>
      <ImportButton accept=".zip" send={bring} refreshes={BROUGHT} />
      <Button
        leftSection={<Plus />}
        onClick={() => openDialog(t("New expert"), <NewExpert onMade={open} />)}
      >
        {t("New expert")}
      </Button>
    </>
  );
  return (
    <Page
      title={t("Experts")}
      description={t("Assistants with their own instructions, skills and sources.")}
      actions={actions}
    >
      <Loaded query={experts}>
        {(all) =>
          all.length ? (
            <SimpleGrid cols={COLUMNS}>
              {all.map((expert) => (
                <ExpertCard key={expert.id} expert={expert} />
              ))}
            </SimpleGrid>
          ) : (
            <Empty
              icon={Bot}
              title={t("No experts yet")}
              hint={t("Make one for a job that comes up often, or install an example.")}
            />
          )
        }
      </Loaded>
      {examples.length > 0 && (
        <Stack gap="sm">
          <Title order={2}>{t("Examples to install")}</Title>
          <SimpleGrid cols={COLUMNS}>
            {examples.map((example) => (
              <ExampleCard key={example.name} example={example} />
            ))}
          </SimpleGrid>
        </Stack>
      )}
    </Page>
  );
}

function ExpertCard({ expert }: { expert: Expert }) {
  const { id, name, revision } = expert;
  const heading = (
    <Anchor component={Link} href={`/experts/${id}`} c="inherit" fw={600} truncate>
      {name}
    </Anchor>
  );
  return (
    <Card {...expert} heading={heading}>
      <OwnerBadge thing={expert} />
      {expert.has_draft && <Badge color="orange">{t("Draft")}</Badge>}
      <Group gap={4} ml="auto">
        <Button component={Link} href={`/experts/${id}`} size="xs" variant="subtle">
          {expert.right === "own" ? t("Edit") : t("Details")}
        </Button>
        {revision > 0 && (
          <Button component={Link} href={`/?expert=${id}`} size="xs" variant="light">
            {t("Ask")}
          </Button>
        )}
      </Group>
    </Card>
  );
}

function ExampleCard({ example }: { example: Schemas["ExampleView"] }) {
  const [, navigate] = useLocation();
  const installing = useMutation({
    mutationFn: () => installExample(example.name),
    onSuccess: ({ id }) => navigate(`/?expert=${id}`),
    meta: { refreshes: BROUGHT },
  });
  return (
    <Card {...example} heading={<Text fw={600}>{example.name}</Text>}>
      <Button
        size="xs"
        variant="default"
        ml="auto"
        loading={installing.isPending}
        onClick={() => installing.mutate()}
      >
        {t("Install")}
      </Button>
    </Card>
  );
}

interface CardProps extends Pick<Expert, "name" | "description"> {
  heading: ReactNode;
  children: ReactNode;
}

function Card({ name, description, heading, children }: CardProps) {
  return (
    <Paper component="section" aria-label={name} withBorder p="md">
      <Stack gap={6} h="100%">
        {heading}
        <Text size="sm" c="dimmed" lineClamp={3}>
          {description}
        </Text>
        <Group gap={6} mt="auto" pt={6}>
          {children}
        </Group>
      </Stack>
    </Paper>
  );
}

function NewExpert({ onMade }: { onMade: (expert: Expert) => void }) {
  const form = useForm({ initialValues: { name: "", description: "" } });
  const saving = useMutation({
    mutationFn: () => draftExpert(form.values.name, form.values.description),
    onSuccess(expert) {
      closeDialog();
      onMade(expert);
    },
    meta: { refreshes: [EXPERTS], showsError: true },
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate} action={t("Create")}>
      <TextInput
        data-autofocus
        required
        maxLength={64}
        label={t("Name")}
        {...form.getInputProps("name")}
      />
      <TextInput maxLength={500} label={t("Description")} {...form.getInputProps("description")} />
    </Form>
  );
}
