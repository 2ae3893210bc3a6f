import { Badge, Table } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { t, type Phrase } from "@/i18n";

import { signed } from "./Misses";

type IntentEvent = Schemas["IntentEvent"];

const KINDS: Record<IntentEvent["kind"], Phrase> = {
  recommend: "A recommendation",
  compare: "Comparison",
  lookup: "Facts of an item",
  faq: "A general question",
  small_talk: "Small talk",
};
const ROUTES: Record<IntentEvent["route"], Phrase> = {
  filter: "Filter the catalog",
  items: "Look up the named items",
  documents: "Search the documents",
  clarify: "Ask one question",
  none: "Look nothing up",
};

/** What a message was taken to ask of the catalog, and where that led. */
export default function Intent({ intent }: { intent: IntentEvent }) {
  const { min, max } = intent.budget ?? {};
  const conditions = intent.constraints.map(({ column, op, value }) =>
    signed(`${column} ${op} ${String(value)}`),
  );
  const slots: [keyof IntentEvent, string, string | null][] = [
    ["kind", t("Asks for"), t(KINDS[intent.kind])],
    ["category", t("Category"), intent.category],
    ["budget", t("Budget"), [min && `≥ ${min}`, max && `≤ ${max}`].filter(Boolean).join(", ")],
    ["constraints", t("Constraints"), conditions.join(" · ")],
    ["preferences", t("Preferences"), intent.preferences.join(", ")],
    ["items", t("Items"), intent.items.join(", ")],
    ["order_by", t("Sorted by"), intent.order_by],
    ["clarify", t("Question"), intent.route === "clarify" ? intent.clarify : null],
    ["route", t("Route"), t(ROUTES[intent.route])],
  ];
  return (
    <Table aria-label={t("Intent")} fz="xs" verticalSpacing={3} withRowBorders={false}>
      <Table.Tbody>
        {slots.map(
          ([slot, label, text]) =>
            text && (
              <Table.Tr key={slot}>
                <Table.Th scope="row" w={100} fw={400} c="dimmed">
                  {label}
                </Table.Th>
                <Table.Td>
                  {text}
                  {intent.from_profile.includes(slot) && (
                    <Badge color="gray" ml="xs">
                      {t("From the profile")}
                    </Badge>
                  )}
                </Table.Td>
              </Table.Tr>
            ),
        )}
      </Table.Tbody>
    </Table>
  );
}
