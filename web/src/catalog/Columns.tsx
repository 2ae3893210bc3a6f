import { NativeSelect, Stack, Table, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { t, type Phrase } from "@/i18n";
import { DataTable } from "@/ui/DataTable";

import { CATALOGS, setKey, type Catalog, type Column, type Correction } from "./api";
import { KeySelect } from "./KeySelect";
import { useCorrection } from "./useCorrection";

const TYPES: Record<Column["type"], Phrase> = {
  text: "Text",
  number: "Number",
  date: "Date",
  boolean: "Yes or no",
};
const ROLES: Record<Column["role"], Phrase> = {
  plain: "Attribute",
  title: "Title",
  category: "Category",
  price: "Price",
  link: "Link",
  image: "Image address",
  hidden: "Hidden",
};
const MARKS = { ".": "1,234.5", ",": "1.234,5" };
const ORDERS = { day_first: "31/12/2024", month_first: "12/31/2024" };

export function Columns({ catalog }: { catalog: Catalog }) {
  const keying = useMutation({
    mutationFn: (column: string | null) => setKey(catalog.id, column),
    meta: { refreshes: [CATALOGS] },
  });
  const { report, columns, right } = catalog;
  const headings = [t("Column"), t("Type"), t("Unit"), t("Written as"), t("Role in the catalog")];
  return (
    <Stack>
      {report && (
        <Text size="sm" c="dimmed">
          {t("{{filename}}: {{added}} added, {{changed}} changed, {{removed}} removed.", {
            ...report,
            notes: "",
          })}{" "}
          {report.notes.join(" ")}
        </Text>
      )}
      <DataTable headings={headings} minWidth={720}>
        {columns.map((column) => (
          <Row key={column.name} catalog={catalog} column={column} />
        ))}
      </DataTable>
      {right !== "read" && (
        <>
          <Text size="xs" c="dimmed">
            {t("A hidden column never reaches a model, a card, or someone who may only read.")}
          </Text>
          <KeySelect catalog={catalog} value={catalog.key_column} onChange={keying.mutate} />
        </>
      )}
    </Stack>
  );
}

function Row({ catalog, column }: { catalog: Catalog; column: Column }) {
  const correcting = useCorrection(catalog, column);
  const { name, type, unit, unread, unread_examples, decimal_mark, date_order } = column;
  const disabled = catalog.right === "read";

  const choice = (field: keyof Correction, what: string, value: string, labels: object) => (
    <NativeSelect
      size="xs"
      aria-label={`${name}: ${what}`}
      disabled={disabled}
      data={Object.entries(labels).map(([value, label]) => ({ value, label: label as string }))}
      value={(correcting.isPending && correcting.variables[field]) || value}
      onChange={(event) => correcting.mutate({ [field]: event.target.value })}
    />
  );
  return (
    <Table.Tr>
      <Table.Td>
        <Text size="sm" fw={500}>
          {name}
        </Text>
        {unread > 0 && (
          <Text size="xs" c="dimmed">
            {t("{{count}} cells can't be compared: {{examples}}", {
              count: unread,
              examples: unread_examples.join(" · "),
            })}
          </Text>
        )}
      </Table.Td>
      <Table.Td w={130}>{choice("type", t("Type"), type, translated(TYPES))}</Table.Td>
      <Table.Td w={110}>
        {type === "number" && (
          <TextInput
            key={`${unit} ${correcting.failureCount}`}
            size="xs"
            aria-label={`${name}: ${t("Unit")}`}
            disabled={disabled}
            maxLength={20}
            defaultValue={unit ?? ""}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
            onBlur={({ target }) => {
              const typed = target.value.trim() || null;
              if (typed !== unit) correcting.mutate({ unit: typed });
            }}
          />
        )}
      </Table.Td>
      <Table.Td w={140}>
        {decimal_mark && choice("decimal_mark", t("Written as"), decimal_mark, MARKS)}
        {date_order && choice("date_order", t("Written as"), date_order, ORDERS)}
      </Table.Td>
      <Table.Td w={160}>
        {choice("role", t("Role in the catalog"), column.role, translated(ROLES))}
      </Table.Td>
    </Table.Tr>
  );
}

function translated(phrases: Record<string, Phrase>) {
  return Object.fromEntries(Object.entries(phrases).map(([value, phrase]) => [value, t(phrase)]));
}
