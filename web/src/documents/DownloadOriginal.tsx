import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";

import { originalAddress } from "@/api/documents";
import type { Document } from "@/api/types";
import { t } from "@/i18n";

export function DownloadOriginal({
  document: { id, path },
  revision,
}: {
  document: Document;
  revision: string;
}) {
  const fetching = useMutation({
    mutationFn: () => originalAddress(id, revision),
    onSuccess: (href) =>
      Object.assign(document.createElement("a"), {
        href,
        download: path.split("/").at(-1),
      }).click(),
  });
  return (
    <Button
      variant="default"
      leftSection={<Download />}
      loading={fetching.isPending}
      onClick={() => fetching.mutate()}
    >
      {t("Download")}
    </Button>
  );
}
