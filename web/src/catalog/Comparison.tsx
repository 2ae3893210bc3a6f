import { Anchor, Paper, Stack, Switch, Table } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";

import { Misses } from "./Misses";
import { Picture } from "./Picture";

const WRAPS = { whiteSpace: "normal" } as const;

interface Props {
  card: Schemas["CardEvent"];
  onOpen: (item: Schemas["CardItem"]) => void;
}

export function Comparison({ card: { catalog_id, items }, onOpen }: Props) {
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const names = new Set(items.flatMap(({ fields }) => fields.map(({ name }) => name)));
  const rows = [
    { name: t("Price"), cells: items.map(({ price }) => price) },
    ...[...names].map((name) => ({
      name,
      cells: items.map(({ fields }) => fields.find((field) => field.name === name)?.text),
    })),
  ]
    .map((row) => ({ ...row, differs: new Set(row.cells).size > 1 }))
    .filter(({ cells, differs }) => cells.some(Boolean) && (differs || !onlyDifferences));
  return (
    <Paper withBorder p="xs">
      <Table.ScrollContainer minWidth={104 + 116 * items.length} type="native">
        <Table aria-label={t("Comparison")} layout="fixed" style={{ overflowWrap: "anywhere" }}>
          <Table.Thead>
            <Table.Tr>
              <Table.Td w={104} />
              {items.map((item) => (
                <Table.Th key={item.id} scope="col" style={{ ...WRAPS, verticalAlign: "bottom" }}>
                  <Stack gap={6}>
                    {item.image && (
                      <Picture catalogId={catalog_id} fileId={item.image} alt="" height={80} />
                    )}
                    <Anchor
                      component="button"
                      size="sm"
                      fw={600}
                      ta="left"
                      onClick={() => onOpen(item)}
                    >
                      {item.title}
                    </Anchor>
                    <Misses misses={item.misses} />
                  </Stack>
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map(({ name, cells, differs }, row) => (
              <Table.Tr key={row} c={differs ? undefined : "dimmed"}>
                <Table.Th scope="row" fw={400} c="dimmed" style={WRAPS}>
                  {name}
                </Table.Th>
                {cells.map((cell, index) => (
                  <Table.Td key={index}>{cell ?? "–"}</Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Switch
        size="xs"
        m="xs"
        label={t("Only differences")}
        checked={onlyDifferences}
        onChange={(event) => setOnlyDifferences(event.target.checked)}
      />
    </Paper>
  );
}
