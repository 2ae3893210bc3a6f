import { FileInput, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { t } from "@/i18n";
import { Failure } from "@/ui/Failure";
import { Loading } from "@/ui/Loaded";

import { extractionQuery, extractItem, type Catalog } from "./api";
import { ItemForm } from "./ItemForm";

export function FromPdf({ catalog }: { catalog: Catalog }) {
  const sending = useMutation({
    mutationFn: (file: File) => extractItem(catalog.id, file),
    meta: { showsError: true },
  });
  const query = useQuery(extractionQuery(catalog.id, sending.data?.id));
  const found = query.data ?? sending.data;
  if (found?.status === "ready") {
    return (
      <Stack>
        <Text size="sm" c="dimmed">
          {t("A model read these from {{name}}. Nothing is added until you save.", {
            name: found.filename,
          })}
        </Text>
        <ItemForm catalog={catalog} extraction={found} />
      </Stack>
    );
  }
  const isReading = sending.isPending || found?.status === "indexing";
  return (
    <Stack>
      <FileInput
        label={t("Datasheet")}
        description={t("A model fills the columns from its first 20 pages, for you to review.")}
        placeholder={t("Choose a file")}
        accept=".pdf"
        disabled={isReading}
        onChange={(file) => file && sending.mutate(file)}
      />
      {isReading && <Loading />}
      <Failure error={found?.error ? { message: found.error } : (sending.error ?? query.error)} />
    </Stack>
  );
}
