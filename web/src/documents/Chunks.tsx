import { Badge, Stack } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";

import { chunkList } from "@/api/documents";
import type { Document, Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { PassageCard } from "./PassageCard";
import PassageDrawer from "./PassageDrawer";

export function Chunks({
  document: { id, path },
  revision,
}: {
  document: Document;
  revision: string;
}) {
  const chunks = useInfiniteQuery(chunkList(id, revision));
  const [opened, setOpened] = useState<Schemas["Chunk"]>();
  const kinds = { text: t("Text"), rows: t("Table rows"), summary: t("Table summary") };
  return (
    <Stack gap="sm">
      <Loaded query={chunks}>
        {(loaded) =>
          loaded.map((chunk) => (
            <PassageCard
              key={chunk.ordinal}
              name={t("Chunk {{n}}", { n: chunk.ordinal + 1 })}
              passage={chunk}
              onOpen={() => setOpened(chunk)}
            >
              <Badge color="gray">{kinds[chunk.kind ?? "text"]}</Badge>
            </PassageCard>
          ))
        }
      </Loaded>
      <ShowMore query={chunks} />
      {opened && (
        <PassageDrawer
          passage={{ ...opened, document_id: id, revision, path }}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Stack>
  );
}
