import { NumberInput, Select, SimpleGrid, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import type { Numeric } from "@/admin/fields";
import { embeddersQuery } from "@/api/collections";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Section";

import { CATALOGS, changeCatalog, type Catalog } from "./api";

export function PhotoSettings({ catalog }: { catalog: Catalog }) {
  const { id, photo_search: current, embedded, tending } = catalog;
  const embedders = useQuery(embeddersQuery).data ?? [];
  const [endpoint, setEndpoint] = useState(current?.embedder.endpoint ?? null);
  const [threshold, setThreshold] = useState<Numeric>(current?.threshold ?? 0.8);
  const embedder = embedders.find((each) => each.endpoint === endpoint);
  const saving = useMutation({
    mutationFn: () =>
      changeCatalog(id, {
        photo_search: embedder ? { embedder, threshold: Number(threshold) } : null,
      }),
    meta: { refreshes: [CATALOGS], showsError: true, success: t("Saved") },
  });
  return (
    <Section
      title={t("Search by photo")}
      description={t(
        "Choose an embedder that takes images as well as text. Without one, only a photo's description is searched.",
      )}
    >
      <Form saving={saving} onSubmit={saving.mutate}>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Select
            label={t("Image embedder")}
            placeholder={t("Description only")}
            clearable
            clearButtonProps={{ "aria-label": t("Description only") }}
            data={embedders.map((each) => ({
              value: each.endpoint,
              label: `${each.endpoint} (${each.model})`,
            }))}
            value={endpoint}
            onChange={setEndpoint}
          />
          <NumberInput
            label={t("Least similarity for a match")}
            required
            min={0}
            max={1}
            step={0.05}
            disabled={!endpoint}
            value={threshold}
            onChange={setThreshold}
          />
        </SimpleGrid>
        {current && (
          <Text size="sm" c="dimmed" role="status">
            {tending
              ? t("Embedding…")
              : t("{{count}} items can be found by photo.", { count: embedded })}
          </Text>
        )}
      </Form>
    </Section>
  );
}
