import { Box, Divider, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, Download } from "lucide-react";
import { useState } from "react";

import type { StoredFile } from "@/api/files";
import type { Schemas } from "@/api/types";
import { t, type Phrase } from "@/i18n";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { useDownload } from "@/workspace/files/useDownload";

import { folderOf, previewQuery } from "./queries";

const CAVEATS: Record<Schemas["Preview"]["kind"], Phrase> = {
  page: "Scripts and outside links are off in this preview.",
  likeness: "A likeness of the file. Its pages and any template show when you download it.",
  text: "Only the text of this file. Download it to see the rest.",
};

interface Props {
  conversationId: string;
  file: StoredFile;
  /** With none, it follows the newest version. */
  asked?: number;
  onBack: () => void;
}

export function ArtifactPreview({ conversationId, file, asked, onBack }: Props) {
  const [chosen, choose] = useState(asked);
  const version = chosen ?? file.version;
  const preview = useQuery(previewQuery(conversationId, file, version));
  const downloading = useDownload(folderOf(conversationId), file.path);
  const newest = Math.max(version, file.version);
  const versions = Array.from({ length: newest }, (_, back) => newest - back).map((n) => ({
    value: String(n),
    label: n === newest ? t("Version {{n}} (newest)", { n }) : t("Version {{n}}", { n }),
  }));
  return (
    <Stack h="100%" gap={0}>
      <Group p="xs" gap="xs" wrap="nowrap">
        <IconButton icon={ChevronLeft} label={t("Back to the list")} onClick={onBack} />
        <Text size="sm" fw={600} flex={1} truncate title={file.path}>
          {file.path}
        </Text>
        <NativeSelect
          size="xs"
          flex="none"
          aria-label={t("Version")}
          data={versions}
          value={String(version)}
          onChange={(event) => choose(Number(event.target.value))}
        />
        <IconButton
          icon={Download}
          label={t("Download")}
          loading={downloading.isPending}
          onClick={() => downloading.mutate(version)}
        />
      </Group>
      <Divider />
      <Box flex={1} mih={0} p={preview.data ? 0 : "md"}>
        <Loaded query={preview}>
          {({ html }) => (
            // An empty sandbox allows no script, form or pop-up, and shares no origin with us.
            <iframe
              key={version}
              title={file.path}
              sandbox=""
              srcDoc={html}
              style={{
                display: "block",
                width: "100%",
                height: "100%",
                border: 0,
                background: "#fff",
              }}
            />
          )}
        </Loaded>
      </Box>
      {preview.data && (
        <Text size="xs" c="dimmed" px="sm" py={6}>
          {t(CAVEATS[preview.data.kind])}
        </Text>
      )}
    </Stack>
  );
}
