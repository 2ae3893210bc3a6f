import { FileInput, Radio, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";

import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { CATALOGS, createCatalog, importAgain, type Catalog } from "./api";
import { KeySelect } from "./KeySelect";

/** Makes a catalog, or imports into the one that is given. */
export function ImportForm({ catalog }: { catalog?: Catalog }) {
  const [, navigate] = useLocation();
  const [file, setFile] = useState<File | null>(null);
  const [name, setName] = useState("");
  const [sheet, setSheet] = useState("");
  const [key, setKey] = useState(catalog?.key_column ?? null);
  const [keeps, setKeeps] = useState(true);
  const mode = key && keeps ? "update" : "replace";
  const stem = file?.name.replace(/\.\w+$/, "").slice(0, 200) ?? "";
  const saving = useMutation({
    mutationFn: (chosen: File) =>
      catalog
        ? importAgain(catalog.id, chosen, { key, mode, sheet })
        : createCatalog(chosen, { name: name.trim() || stem, sheet }),
    onSuccess: ({ id }) => {
      closeDialog();
      navigate(`/catalogs/${id}/columns`);
    },
    meta: { refreshes: [CATALOGS], showsError: true },
  });
  return (
    <Form
      saving={saving}
      action={catalog?.row_count && mode === "replace" ? t("Replace all items") : t("Import")}
      disabled={!file}
      onSubmit={() => file && saving.mutate(file)}
    >
      <FileInput
        label={t("File")}
        description={t("CSV, XLSX or JSON, up to 100 MB.")}
        placeholder={t("Choose a file")}
        accept=".csv,.tsv,.txt,.xlsx,.json,.jsonl"
        value={file}
        onChange={setFile}
      />
      {!catalog && (
        <TextInput
          label={t("Name")}
          placeholder={stem}
          maxLength={200}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      {/\.xlsx$/i.test(file?.name ?? "") && (
        <TextInput
          label={t("Sheet")}
          placeholder={t("The largest")}
          value={sheet}
          onChange={(event) => setSheet(event.target.value)}
        />
      )}
      {!!catalog?.row_count && (
        <>
          <KeySelect
            catalog={catalog}
            value={key}
            onChange={setKey}
            clearable={!catalog.key_column}
          />
          <Radio.Group
            label={t("Items that the file lacks")}
            value={mode}
            onChange={(chosen) => setKeeps(chosen === "update")}
          >
            <Stack gap="xs" mt="xs">
              <Radio value="update" label={t("Keep them (needs a key column)")} disabled={!key} />
              <Radio value="replace" label={t("Remove them, with their pictures and files")} />
            </Stack>
          </Radio.Group>
        </>
      )}
    </Form>
  );
}
