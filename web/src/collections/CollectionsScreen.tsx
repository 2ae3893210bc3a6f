import { Badge, Button, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Library, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";

import { COLLECTIONS, collectionsQuery, createCollection, installExample } from "@/api/collections";
import type { Collection } from "@/api/types";
import { t } from "@/i18n";
import { closeDialog, openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";

import { NamingForm } from "./NamingForm";

export default function CollectionsScreen() {
  const [, navigate] = useLocation();
  const collections = useQuery(collectionsQuery);
  const open = ({ id }: Collection) => navigate(`/collections/${id}`);
  const installing = useMutation({
    mutationFn: installExample,
    onSuccess: open,
    meta: { refreshes: [COLLECTIONS] },
  });

  const form = (
    <NamingForm
      action={t("Create")}
      save={async (naming) => {
        open(await createCollection(naming));
        closeDialog();
      }}
    />
  );
  const create = (
    <Button leftSection={<Plus />} onClick={() => openDialog(t("New collection"), form)}>
      {t("New collection")}
    </Button>
  );
  return (
    <Page
      title={t("Collections")}
      description={t("Documents that Stepwell can search and cite.")}
      actions={!!collections.data?.length && create}
    >
      <Loaded query={collections}>
        {(all) =>
          all.length ? (
            <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }}>
              {all.map((collection) => (
                <Card key={collection.id} collection={collection} />
              ))}
            </SimpleGrid>
          ) : (
            <Empty
              icon={Library}
              title={t("No collections yet")}
              hint={t("Make one and drop your files into it, or start with the example.")}
            >
              {create}
              <Button
                variant="default"
                loading={installing.isPending}
                onClick={() => installing.mutate()}
              >
                {t("Try the example collection")}
              </Button>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Card({ collection }: { collection: Collection }) {
  const { id, name, description, counts, everyone, readers, writers, project_ids } = collection;
  const sharing = everyone
    ? t("Everyone")
    : readers.length + writers.length + project_ids.length
      ? t("Shared")
      : t("Private");
  return (
    <Paper
      component={Link}
      href={`/collections/${id}`}
      withBorder
      p="md"
      c="inherit"
      className="card"
    >
      <Stack gap={6} h="100%">
        <Group justify="space-between" wrap="nowrap">
          <Text fw={600} truncate>
            {name}
          </Text>
          <Badge color="gray" flex="none">
            {sharing}
          </Badge>
        </Group>
        <Text size="sm" c="dimmed" lineClamp={2} mih={40}>
          {description}
        </Text>
        <Group gap="xs" mt="auto">
          <Text size="xs" c="dimmed" mr="auto">
            {t("{{count}} documents", { count: counts.ready })}
          </Text>
          {counts.indexing > 0 && <StatusBadge status="indexing" />}
          {counts.failed > 0 && (
            <Badge color="red">{t("{{count}} failed", { count: counts.failed })}</Badge>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}
