import { NavLink, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useState } from "react";

import { t } from "@/i18n";
import { formatBytes, formatTime } from "@/i18n/format";
import type { PaneProps } from "@/shell/features";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, Loading } from "@/ui/Loaded";

import { ArtifactPreview } from "./ArtifactPreview";
import { FormatIcon } from "./FormatIcon";
import { artifactsQuery } from "./queries";

/** The subject is a file's path, or its id and a version with a colon between. */
export default function ArtifactsPane({ conversation, subject }: PaneProps) {
  const [chosen, choose] = useState(subject);
  const query = useQuery(artifactsQuery(conversation.id));
  const [id, version] = chosen?.split(":") ?? [];
  const file = query.data?.find((each) => each.id === id || each.path === chosen);
  if (file)
    return (
      <ArtifactPreview
        key={file.id}
        conversationId={conversation.id}
        file={file}
        asked={file.id === id && version ? Number(version) : undefined}
        onBack={() => choose(undefined)}
      />
    );
  if (chosen && query.isFetching) return <Loading p="md" />;
  return (
    <Stack p="sm" gap={4}>
      {chosen && query.data && (
        <Failure error={{ message: t("That file was deleted. It may still be in the trash.") }} />
      )}
      <Loaded query={query}>
        {(files) =>
          files.length ? (
            files.map(({ id, path, size, updated_at }) => (
              <NavLink
                key={id}
                component="button"
                label={path}
                description={`${formatTime(updated_at)} · ${formatBytes(size)}`}
                leftSection={<FormatIcon path={path} />}
                onClick={() => choose(id)}
              />
            ))
          ) : (
            <Empty
              icon={FileText}
              title={t("No artifacts yet")}
              hint={t("Ask for a Word report, a slide deck, a workbook or a web page.")}
            />
          )
        }
      </Loaded>
    </Stack>
  );
}
