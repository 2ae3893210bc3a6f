import {
  Anchor,
  Button,
  Group,
  Stack,
  Table,
  Text,
  TextInput,
  UnstyledButton,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useInfiniteQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, EyeOff, FileText, Plus, Search } from "lucide-react";
import { useState } from "react";

import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { ShowMore } from "@/ui/ShowMore";

import { itemsQuery, type Catalog, type Column, type Item } from "./api";
import { FromPdf } from "./FromPdf";
import { ItemDrawer } from "./ItemDrawer";
import { ItemForm } from "./ItemForm";

interface Order {
  column: string;
  descending: boolean;
}

export function Items({ catalog }: { catalog: Catalog }) {
  const [text, setText] = useState("");
  const [sought] = useDebouncedValue(text, 250);
  const [order, setOrder] = useState<Order>();
  const [open, setOpen] = useState<Item>();
  const orderBy = order && `${order.column} ${order.descending ? "desc" : "asc"}`;
  const query = useInfiniteQuery(itemsQuery(catalog, sought, orderBy));
  const columns = catalog.columns.filter(({ role }) => role !== "title" && role !== "image");
  const title = catalog.columns.find(({ role }) => role === "title");

  const table = (items: Item[]) => (
    <Table.ScrollContainer minWidth={0} type="native" pos="relative">
      <Table highlightOnHover style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>
            {[title, ...columns].map((column) => (
              <Heading key={column?.name ?? ""} column={column} order={order} onSort={setOrder} />
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item) => (
            <Table.Tr key={item.id}>
              <Table.Td>
                <Anchor
                  component="button"
                  size="sm"
                  fw={500}
                  maw={280}
                  truncate
                  onClick={() => setOpen(item)}
                >
                  {item.title}
                </Anchor>
              </Table.Td>
              {columns.map(({ name, type }) => (
                <Table.Td key={name}>
                  <Text size="sm" maw={240} truncate ta={type === "number" ? "right" : undefined}>
                    {item.cells[name]}
                  </Text>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
  return (
    <Stack>
      <Group gap="xs">
        <TextInput
          type="search"
          aria-label={t("Search items")}
          placeholder={t("Search items")}
          leftSection={<Search />}
          flex="1 1 14rem"
          maxLength={500}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {catalog.right !== "read" && <Adding catalog={catalog} />}
      </Group>
      <Loaded query={query}>
        {(items) =>
          items.length ? (
            table(items)
          ) : (
            <Empty
              icon={Search}
              title={t("No items found")}
              hint={t("Try fewer words, or add an item.")}
            />
          )
        }
      </Loaded>
      <ShowMore query={query} />
      {open && (
        <ItemDrawer
          catalogId={catalog.id}
          item={open}
          editable={catalog.right === "read" ? undefined : catalog}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Stack>
  );
}

function Adding({ catalog }: { catalog: Catalog }) {
  return (
    <>
      <Button
        variant="default"
        leftSection={<FileText />}
        onClick={() => openDialog(t("Add from a PDF"), <FromPdf catalog={catalog} />, "lg")}
      >
        {t("Add from a PDF")}
      </Button>
      <Button
        variant="default"
        leftSection={<Plus />}
        onClick={() => openDialog(t("Add an item"), <ItemForm catalog={catalog} />, "lg")}
      >
        {t("Add an item")}
      </Button>
    </>
  );
}

interface HeadingProps {
  column?: Column;
  order?: Order;
  onSort: (order: Order) => void;
}

function Heading({ column, order, onSort }: HeadingProps) {
  const own = column && order?.column === column.name ? order : undefined;
  return (
    <Table.Th
      ta={column?.type === "number" ? "right" : undefined}
      aria-sort={own && (own.descending ? "descending" : "ascending")}
    >
      <UnstyledButton
        fz="xs"
        fw={500}
        c="dimmed"
        disabled={!column || !!column.question}
        onClick={() => onSort({ column: column!.name, descending: !!own && !own.descending })}
      >
        <Group component="span" gap={4} wrap="nowrap">
          {column?.role === "hidden" && <EyeOff aria-label={t("Hidden")} />}
          {column?.name ?? t("Items")}
          {own && (own.descending ? <ArrowDown /> : <ArrowUp />)}
        </Group>
      </UnstyledButton>
    </Table.Th>
  );
}
