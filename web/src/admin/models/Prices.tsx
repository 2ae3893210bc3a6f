import { NumberInput, Select, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { DataTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Section";

import { MONEY, numberOrNull, type Numeric } from "../fields";
import { AFFECTED, savePrices, type ModelSettings } from "./settings";

const RATES = ["input", "output", "cached_input", "cache_write"] as const;
type Rates = Partial<Record<(typeof RATES)[number], Numeric | null>>;

export function Prices({ settings }: { settings: ModelSettings }) {
  const [currency, setCurrency] = useState(settings.currency);
  const [prices, setPrices] = useState<Record<string, Rates>>(settings.prices);
  const saving = useMutation({
    mutationFn: () => savePrices({ currency, prices: filledIn(prices) }),
    meta: { refreshes: AFFECTED, showsError: true, success: t("Saved") },
  });
  const paid = settings.endpoints
    .filter(({ source }) => source !== "local")
    .map(({ model }) => model);
  const models = [...new Set([...paid, ...Object.keys(settings.prices)])];
  const names = {
    input: t("Input"),
    output: t("Output"),
    cached_input: t("Cache read"),
    cache_write: t("Cache write"),
  };

  return (
    <Section
      title={t("Prices")}
      description={t(
        "For a million tokens. Costs and budgets are counted from these. Local models are free.",
      )}
    >
      <Form saving={saving} onSubmit={saving.mutate}>
        <Select
          label={t("Currency")}
          description={t("Changing it converts nothing.")}
          searchable
          maw={240}
          data={[...new Set([settings.currency, ...Intl.supportedValuesOf("currency")])]}
          value={currency}
          onChange={(code) => code && setCurrency(code)}
        />
        {models.length > 0 && (
          <DataTable minWidth={620} headings={[t("Model"), ...Object.values(names)]}>
            {models.map((model) => (
              <Table.Tr key={model}>
                <Table.Td fw={500}>{model}</Table.Td>
                {RATES.map((rate) => (
                  <Table.Td key={rate} w={120}>
                    <NumberInput
                      size="xs"
                      aria-label={`${model}: ${names[rate]}`}
                      placeholder="–"
                      {...MONEY}
                      value={prices[model]?.[rate] ?? ""}
                      onChange={(value) =>
                        setPrices({ ...prices, [model]: { ...prices[model], [rate]: value } })
                      }
                    />
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </DataTable>
        )}
      </Form>
    </Section>
  );
}

/** A model with no rate at all has no price, which is not the same as being free. */
function filledIn(prices: Record<string, Rates>): Schemas["PriceList"]["prices"] {
  const entries = Object.entries(prices).flatMap(([model, rates]) => {
    const [input, output, cached_input, cache_write] = RATES.map((rate) =>
      numberOrNull(rates[rate]),
    );
    if (input == null && output == null) return [];
    return [
      [model, { input: input ?? 0, output: output ?? 0, cached_input, cache_write }] as const,
    ];
  });
  return Object.fromEntries(entries);
}
