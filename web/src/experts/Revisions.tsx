import { Button, Stack } from "@mantine/core";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useLocation } from "wouter";

import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { askFirst } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Fold } from "@/ui/Fold";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { EXPERTS, restoreRevision, revisionsQuery, type Expert } from "./api";
import { DefinitionView } from "./DefinitionView";
import { useUnsaved } from "./useUnsaved";

export function Revisions({ expert }: { expert: Expert }) {
  const revisions = useInfiniteQuery(revisionsQuery(expert.id));
  if (!expert.revision)
    return (
      <Empty
        icon={History}
        title={t("Nothing is published yet")}
        hint={t("Publish the draft to make revision 1.")}
      />
    );
  return (
    <Loaded query={revisions}>
      {(all) => (
        <Stack gap="xs">
          {all.map(({ number, published_at, ...definition }) => (
            <Fold
              key={number}
              label={t(
                number === expert.revision
                  ? "Revision {{revision}} is live"
                  : "Revision {{revision}}",
                { revision: number },
              )}
              note={formatTime(published_at)}
            >
              <DefinitionView definition={definition} />
              {number !== expert.revision && <Restore expert={expert} number={number} />}
            </Fold>
          ))}
          <ShowMore query={revisions} />
        </Stack>
      )}
    </Loaded>
  );
}

function Restore({ expert, number }: { expert: Expert; number: number }) {
  const [, navigate] = useLocation();
  const unsaved = useUnsaved(`expert.${expert.id}`);
  const restoring = useMutation({
    mutationFn: () => restoreRevision(expert.id, number),
    onSuccess() {
      unsaved.clear();
      navigate(`/experts/${expert.id}`);
    },
    meta: { refreshes: [EXPERTS] },
  });
  const restore = () => {
    if (!expert.has_draft && !unsaved.any) return restoring.mutate();
    askFirst({
      title: t("Discard the draft?"),
      consequence: t("All changes since revision {{revision}} are lost.", {
        revision: expert.revision,
      }),
      action: t("Discard"),
      onConfirm: restoring.mutate,
    });
  };
  return (
    <Button variant="default" mt="sm" loading={restoring.isPending} onClick={restore}>
      {t("Make this the draft")}
    </Button>
  );
}
