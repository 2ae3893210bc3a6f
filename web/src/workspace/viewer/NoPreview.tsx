import { Button } from "@mantine/core";
import { FileDown } from "lucide-react";

import type { StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { Empty } from "@/ui/Empty";

import { useDownload } from "../files/useDownload";
import { useHere } from "../place";

export function NoPreview({ file, reason }: { file: StoredFile; reason: string }) {
  const downloading = useDownload(useHere().folder, file.path);
  return (
    <Empty icon={FileDown} title={t("No preview")} hint={reason}>
      <Button loading={downloading.isPending} onClick={() => downloading.mutate(file.version)}>
        {t("Download")}
      </Button>
    </Empty>
  );
}
