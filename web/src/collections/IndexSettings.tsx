import { Alert, Loader, Select, SimpleGrid } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { COLLECTIONS, embeddersQuery, rebuildCollection } from "@/api/collections";
import type { Collection, Schemas } from "@/api/types";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Section";

const nameOf = ({ endpoint, model }: Schemas["Embedder"]) => `${model} (${endpoint})`;

export function IndexSettings({ collection }: { collection: Collection }) {
  const offered = useQuery(embeddersQuery).data ?? [];
  const [chosen, setChosen] = useState<Schemas["RebuildRequest"]>({});
  const rebuilding = useMutation({
    mutationFn: () => rebuildCollection(collection.id, chosen),
    meta: { refreshes: [COLLECTIONS], showsError: true },
  });

  const current = collection.embedder && nameOf(collection.embedder);
  const embedder = chosen.embedder ? nameOf(chosen.embedder) : current;
  const askToEmbedAgain = () =>
    askFirst({
      title: t("Switch the embedder?"),
      consequence: t(
        "Every document is embedded again. That takes time, and a provider may charge for it.",
      ),
      action: t("Rebuild the index"),
      onConfirm: rebuilding.mutate,
    });

  return (
    <Section
      title={t("Index")}
      description={t(
        "A new index is built from the stored text. Search uses the old one until it is ready.",
      )}
    >
      <Form
        saving={rebuilding}
        action={t("Rebuild the index")}
        onSubmit={embedder === current ? rebuilding.mutate : askToEmbedAgain}
      >
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Select
            label={t("Embedder")}
            placeholder={t("Chosen when the first documents are read")}
            data={[...new Set([...(current ? [current] : []), ...offered.map(nameOf)])]}
            value={embedder}
            onChange={(name) =>
              setChosen({ ...chosen, embedder: offered.find((each) => nameOf(each) === name) })
            }
          />
          <Select
            label={t("Back end")}
            data={[
              { value: "embedded", label: t("Built in") },
              { value: "opensearch", label: "OpenSearch" },
            ]}
            value={chosen.backend ?? collection.backend}
            onChange={(backend) => setChosen({ ...chosen, backend })}
          />
        </SimpleGrid>
        {collection.rebuilding && (
          <Alert color="blue" icon={<Loader size={16} color="blue" />} p="xs" role="status">
            {t("Building the new index with {{name}}…", {
              name: nameOf(collection.rebuilding.embedder),
            })}
          </Alert>
        )}
        {collection.rebuild_error && <Failure error={{ message: collection.rebuild_error }} />}
      </Form>
    </Section>
  );
}
