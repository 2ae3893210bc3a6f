import { SegmentedControl, Stack } from "@mantine/core";
import { useState } from "react";

import type { Folder } from "@/api/files";
import { t } from "@/i18n";
import type { PaneProps } from "@/shell/features";

import { FileBrowser } from "./FileBrowser";
import { IN_PROJECT } from "./files/paths";

export default function FilesPane({ conversation, subject }: PaneProps) {
  const { id, project_id, can_write } = conversation;
  const asked = subject?.startsWith(IN_PROJECT) ? "projects" : "conversations";
  const [holder, setHolder] = useState<Folder["holder"]>(asked);
  const folder: Folder =
    holder === "projects" && project_id
      ? { holder, id: project_id }
      : { holder: "conversations", id };
  return (
    <Stack h="100%" gap={0}>
      {project_id && (
        <SegmentedControl
          size="xs"
          m="xs"
          mb={0}
          flex="none"
          aria-label={t("Whose files")}
          data={[
            { value: "conversations", label: t("This conversation") },
            { value: "projects", label: t("Project") },
          ]}
          value={holder}
          onChange={setHolder}
        />
      )}
      <FileBrowser
        key={folder.id}
        place={{ folder, writable: can_write, conversationId: id }}
        first={holder === asked ? subject?.replace(IN_PROJECT, "") : undefined}
      />
    </Stack>
  );
}
