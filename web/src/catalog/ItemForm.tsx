import { Button, SimpleGrid, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { CATALOGS, saveItem, type Catalog, type Column, type Extraction, type Item } from "./api";

interface Props {
  catalog: Catalog;
  item?: Item;
  extraction?: Extraction;
  onDone?: () => void;
}

export function ItemForm({ catalog, item, extraction, onDone = closeDialog }: Props) {
  // Only what was typed is sent, so that it can't undo someone else's change to another cell.
  const [cells, setCells] = useState(extraction?.values ?? {});
  const saving = useMutation({
    mutationFn: () => saveItem(catalog.id, item?.id, { cells, extraction: extraction?.id }),
    onSuccess: onDone,
    meta: { refreshes: [CATALOGS], showsError: true, success: t("Saved") },
  });
  const isDoubtful = (name: string) =>
    extraction?.doubtful.includes(name) && cells[name] === extraction.values[name];
  return (
    <Form
      saving={saving}
      onSubmit={saving.mutate}
      aside={
        <Button variant="default" onClick={onDone}>
          {t("Cancel")}
        </Button>
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs">
        {catalog.columns.map((column) => (
          <Textarea
            key={column.name}
            autosize
            maxRows={6}
            label={column.name}
            placeholder={hintFor(column)}
            required={column.name === catalog.key_column}
            error={
              isDoubtful(column.name) && t("The PDF doesn't say this word for word. Check it.")
            }
            value={cells[column.name] ?? item?.cells[column.name] ?? ""}
            onChange={({ target }) => setCells({ ...cells, [column.name]: target.value })}
          />
        ))}
      </SimpleGrid>
    </Form>
  );
}

function hintFor({ type, bare_unit, role }: Column): string {
  if (role === "link" || role === "image") return "https://…";
  return { number: bare_unit ?? "", date: "YYYY-MM-DD", boolean: t("Yes or no"), text: "" }[type];
}
