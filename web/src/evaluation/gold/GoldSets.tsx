import { Anchor, Button, Group, Stack, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { Link, useLocation } from "wouter";

import { api, body } from "@/api/client";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { DataTable } from "@/ui/DataTable";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";

import { GOLD, goldSetsQuery, uploading } from "../api";
import { formatScore } from "../names";
import { Upload } from "./Upload";

export function GoldSets() {
  const [, navigate] = useLocation();
  const adding = useMutation({
    mutationFn: (files: File[]) => body(api.POST("/api/gold-sets", uploading(files))),
    onSuccess: ({ id }) => navigate(`/evaluation/gold/${id}`),
    meta: { refreshes: [GOLD], showsError: true },
  });
  const installing = useMutation({
    mutationFn: () => api.POST("/api/gold-sets/examples"),
    meta: { refreshes: [GOLD] },
  });
  return (
    <Stack>
      <Group gap="xs">
        <Upload
          label={t("Upload a gold set")}
          loading={adding.isPending}
          onChoose={adding.mutate}
        />
        <Button variant="subtle" loading={installing.isPending} onClick={() => installing.mutate()}>
          {t("Add the example sets")}
        </Button>
      </Group>
      <Failure error={adding.error} />
      <Loaded query={useQuery(goldSetsQuery)}>
        {(sets) =>
          sets.length ? (
            <DataTable headings={[t("Name"), t("Expert"), t("Cases"), t("Baseline"), t("Updated")]}>
              {sets
                .toSorted((one, other) => one.name.localeCompare(other.name))
                .map((gold) => (
                  <Table.Tr key={gold.id}>
                    <Table.Td>
                      <Anchor
                        component={Link}
                        href={`/evaluation/gold/${gold.id}`}
                        size="sm"
                        fw={500}
                      >
                        {gold.name}
                      </Anchor>
                    </Table.Td>
                    <Table.Td>{gold.expert}</Table.Td>
                    <Table.Td>{gold.size}</Table.Td>
                    <Table.Td>{formatScore(gold.baseline?.score)}</Table.Td>
                    <Table.Td c="dimmed">{formatTime(gold.updated_at)}</Table.Td>
                  </Table.Tr>
                ))}
            </DataTable>
          ) : (
            <Empty
              icon={ListChecks}
              title={t("No gold sets yet")}
              hint={t(
                "A gold set is a YAML or JSON Lines file of questions, each with what its answer must hold. Choose it together with any images that it names.",
              )}
            />
          )
        }
      </Loaded>
    </Stack>
  );
}
