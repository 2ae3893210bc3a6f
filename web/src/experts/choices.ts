/** What an expert can be given. */
import { useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { collectionsQuery } from "@/api/collections";
import { catalogsQuery } from "@/catalog/api";

import { EXPERTS } from "./api";

const option = ({ id, name }: { id: string; name: string }) => ({ value: id, label: name });

export function useSources() {
  const collections = useQuery(collectionsQuery);
  const catalogs = useQuery(catalogsQuery);
  const options = {
    collections: collections.data?.map(option) ?? [],
    catalogs: catalogs.data?.map(option) ?? [],
  };
  const all = [...options.collections, ...options.catalogs];
  const nameOf = (id: string) => all.find(({ value }) => value === id)?.label ?? id;
  return { ...options, nameOf };
}

/** The built-in tools, then those of the user's connectors. */
export function useTools() {
  return useQuery({
    queryKey: [...EXPERTS, "tools"],
    async queryFn() {
      const lists = await Promise.all([
        body(api.GET("/api/tools")),
        body(api.GET("/api/mcp/tools")),
      ]);
      return lists.flatMap<{ name: string; description: string }>(({ items }) => items);
    },
  });
}
