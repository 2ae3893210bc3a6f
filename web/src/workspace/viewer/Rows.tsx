import { Table, Text } from "@mantine/core";
import Papa from "papaparse";
import { memo } from "react";

import { t } from "@/i18n";

const MOST_ROWS = 200;

/** The start of a CSV or TSV file. */
export const Rows = memo(function Rows({ text }: { text: string }) {
  const [header = [], ...rows] = Papa.parse<string[]>(text, {
    preview: MOST_ROWS + 2,
    skipEmptyLines: true,
  }).data;
  return (
    <>
      <Table stickyHeader fz="xs" verticalSpacing={5} style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>
            {header.map((cell, column) => (
              <Table.Th key={column}>{cell}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(0, MOST_ROWS).map((row, index) => (
            <Table.Tr key={index}>
              {row.map((cell, column) => (
                <Table.Td key={column}>{cell}</Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {text.split("\n", MOST_ROWS + 3).filter(Boolean).length > MOST_ROWS + 1 && (
        <Text size="xs" c="dimmed" p="sm">
          {t("These are the first rows. Choose Text to see them all.")}
        </Text>
      )}
    </>
  );
});
