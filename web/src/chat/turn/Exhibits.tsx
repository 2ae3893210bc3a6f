import { Stack } from "@mantine/core";
import { lazy, memo, Suspense } from "react";

import type { Exhibit } from "@/api/types";
import { CrashGuard } from "@/ui/CrashGuard";
import { Loading } from "@/ui/Loaded";

const ArtifactBlock = lazy(() => import("@/artifacts/ArtifactBlock"));
const Cards = lazy(() => import("@/catalog/Cards"));

interface Props {
  conversationId: string;
  taskId: string;
  exhibits: readonly Exhibit[] | undefined;
}

/** What a turn shows besides its words: a catalog's cards, and the files that it made. */
export const Exhibits = memo(function Exhibits({ conversationId, taskId, exhibits = [] }: Props) {
  if (!exhibits.length) return null;
  const cards = exhibits.filter((each) => each.type === "card");
  const made = exhibits.filter((each) => each.type === "artifact");
  // A file that the turn made again is shown once, as it ended up.
  const artifacts = new Map(made.map((event) => [event.file_id, event]));
  return (
    <Stack gap="xs" my={6}>
      <CrashGuard>
        <Suspense fallback={<Loading />}>
          {cards.length > 0 && <Cards cards={cards} />}
          {[...artifacts].map(([id, event]) => (
            <ArtifactBlock key={id} event={event} conversationId={conversationId} taskId={taskId} />
          ))}
        </Suspense>
      </CrashGuard>
    </Stack>
  );
});
