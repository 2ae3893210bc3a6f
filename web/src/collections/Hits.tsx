import { Badge, Group, Stack } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { PassageCard } from "@/documents/PassageCard";
import PassageDrawer from "@/documents/PassageDrawer";
import { t } from "@/i18n";

type Hit = Schemas["Hit"];

export function Hits({ hits }: { hits: Hit[] }) {
  const [opened, setOpened] = useState<Hit>();
  return (
    <Stack gap="sm">
      {hits.map((hit, index) => (
        <PassageCard
          key={index}
          name={`${index + 1}. ${hit.path}`}
          passage={hit}
          onOpen={() => setOpened(hit)}
        >
          <Group gap={4}>
            {hit.bm25 !== null && <Badge color="gray">BM25 {hit.bm25.toFixed(1)}</Badge>}
            {hit.cosine !== null && (
              <Badge color="gray">
                {t("Cosine")} {hit.cosine.toFixed(2)}
              </Badge>
            )}
            <Badge>
              {t("Score")} {hit.score.toFixed(2)}
            </Badge>
          </Group>
        </PassageCard>
      ))}
      {opened && <PassageDrawer passage={opened} onClose={() => setOpened(undefined)} />}
    </Stack>
  );
}
