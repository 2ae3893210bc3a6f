import { Button, Group, Paper, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";

import { readFile } from "@/api/files";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import { useOpenPane } from "@/shell/panes";
import { download } from "@/ui/download";
import { IconButton } from "@/ui/IconButton";
import { nameOf } from "@/workspace/files/paths";

import { FormatIcon } from "./FormatIcon";
import { findArtifact, folderOf, noteDownload } from "./queries";

interface Props {
  event: Schemas["ArtifactEvent"];
  conversationId: string;
  taskId?: string;
}

/** What a reply shows of a file that the agent made. It stands for that one version. */
export default function ArtifactBlock({ event, conversationId, taskId }: Props) {
  const { path, file_id, version, title, size } = event;
  const openPane = useOpenPane();
  const downloading = useMutation({
    async mutationFn() {
      const file = await findArtifact(conversationId, file_id);
      download(await readFile(folderOf(conversationId), file.path, version), nameOf(file.path));
    },
    onSuccess: () => taskId && noteDownload(taskId),
  });
  return (
    <Paper role="group" aria-label={path} withBorder p="xs" maw={520}>
      <Group gap="sm" wrap="nowrap">
        <FormatIcon path={path} />
        <div style={{ flex: 1, minWidth: 0 }}>
          <Text size="sm" fw={600} truncate>
            {title}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {[nameOf(path), t("Version {{n}}", { n: version }), formatBytes(size)].join(" · ")}
          </Text>
        </div>
        <Button
          size="xs"
          variant="default"
          flex="none"
          onClick={() => openPane("artifacts", `${file_id}:${version}`)}
        >
          {t("Preview")}
        </Button>
        <IconButton
          icon={Download}
          label={t("Download")}
          loading={downloading.isPending}
          onClick={() => downloading.mutate()}
        />
      </Group>
    </Paper>
  );
}
