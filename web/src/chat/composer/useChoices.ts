import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Bot, Pin, WandSparkles, type LucideIcon } from "lucide-react";

import { api, body } from "@/api/client";
import { collectionsQuery } from "@/api/collections";
import { DOCUMENTS } from "@/api/documents";
import { everything } from "@/api/paging";
import { t } from "@/i18n";
import type { Setup, SetupProps } from "@/shell/features";

import type { Mention } from "./mention";

export interface Choice {
  id: string;
  icon: LucideIcon;
  name: string;
  hint: string;
  /** What takes the place of the mention in the message. */
  text: string;
  setup?: Setup;
}

const MOST_OF_A_KIND = 6;
const MOST_COLLECTIONS = 8;

/** What a mention could mean: skills after `/`, and experts and documents after `@`. */
export function useChoices({ trigger, query }: Mention, { value, onChange }: SetupProps) {
  const sets = trigger === "@" && !!onChange;
  const skills = useQuery({ ...skillsQuery(value.expert), enabled: trigger === "/" });
  const experts = useQuery({ ...expertsQuery, enabled: sets });
  const documents = useDocuments(query, value.collections, sets);
  const matches = ({ name }: { name: string }) => name.toLowerCase().includes(query.toLowerCase());

  if (trigger === "/") {
    const choices = (skills.data ?? []).filter(matches).map(({ name, description }): Choice => ({
      id: name,
      icon: WandSparkles,
      name: `/${name}`,
      hint: description,
      text: `/${name} `,
    }));
    return { choices, loading: skills.isPending, error: skills.error };
  }
  const named = (experts.data ?? []).filter(matches).slice(0, MOST_OF_A_KIND);
  const pinnable = (documents.data ?? []).filter(({ path }) => matches({ name: path }));
  const choices: Choice[] = [
    ...named.map(({ id, name, description }) => ({
      id,
      icon: Bot,
      name,
      hint: description || t("Expert"),
      text: "",
      setup: { ...value, expert: id },
    })),
    ...pinnable.map(({ id, path, revision }) => {
      const others = value.pins.filter(({ document_id }) => document_id !== id);
      const pins = [...others, { document_id: id, revision: revision! }];
      const text = `${path.split("/").at(-1)} `;
      return {
        id,
        icon: Pin,
        name: path,
        hint: t("Pin this document"),
        text,
        setup: { ...value, pins },
      };
    }),
  ];
  return {
    choices: sets ? choices : [],
    loading: experts.isLoading || documents.isFetching,
    error: experts.error ?? documents.error,
  };
}

function skillsQuery(expert: string | undefined) {
  return {
    queryKey: ["skills", "callable", expert],
    queryFn: () =>
      everything((cursor) =>
        body(api.GET("/api/skills", { params: { query: { cursor, expert } } })),
      ),
  };
}

const expertsQuery = {
  queryKey: ["experts", "mentionable"],
  queryFn: () =>
    everything((cursor) =>
      body(api.GET("/api/experts", { params: { query: { cursor, published: true } } })),
    ),
};

/** From the attached collections, or with none attached, from the user's first few. */
function useDocuments(typed: string, attached: string[], enabled: boolean) {
  const [q] = useDebouncedValue(typed, 150);
  const all = useQuery(collectionsQuery).data?.map(({ id }) => id) ?? [];
  const searched = attached.length ? attached : all.slice(0, MOST_COLLECTIONS);
  const find = (collection_id: string) =>
    body(
      api.GET("/api/collections/{collection_id}/documents", {
        params: { path: { collection_id }, query: { q, status: "ready", limit: MOST_OF_A_KIND } },
      }),
    );
  return useQuery({
    queryKey: [...DOCUMENTS, "mentionable", searched, q],
    queryFn: async () => (await Promise.all(searched.map(find))).flatMap(({ items }) => items),
    placeholderData: (earlier) => earlier,
    enabled,
  });
}
