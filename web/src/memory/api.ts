import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { everything, paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type Fact = Schemas["FactView"];

export const MEMORY = ["memory"];
export const meta = { refreshes: [MEMORY] };

export const settingsQuery = queryOptions({
  queryKey: [...MEMORY, "settings"],
  queryFn: () => body(api.GET("/api/memory")),
});

export function factList(q: string) {
  return paged([...MEMORY, "facts", q], (cursor) =>
    body(api.GET("/api/memory/facts", { params: { query: { cursor, q } } })),
  );
}

export const suggestionsQuery = queryOptions({
  queryKey: [...MEMORY, "suggestions"],
  queryFn: () =>
    everything((cursor) =>
      body(api.GET("/api/memory/suggestions", { params: { query: { cursor } } })),
    ),
});

export const summaryList = paged([...MEMORY, "summaries"], (cursor) =>
  body(api.GET("/api/memory/summaries", { params: { query: { cursor } } })),
);

export const partLinesQuery = queryOptions({
  queryKey: [...MEMORY, "parts"],
  queryFn: async () => (await body(api.GET("/api/memory/parts"))).items,
});

export const switchMemory = (enabled: boolean) => api.PATCH("/api/memory", { body: { enabled } });
export const clearMemory = () => api.DELETE("/api/memory");
export const exportMemory = () => body(api.GET("/api/memory/export", { parseAs: "blob" }));
export const addFact = (text: string) => api.POST("/api/memory/facts", { body: { text } });

export function changeFact(fact_id: string, change: Schemas["FactChange"]) {
  return api.PATCH("/api/memory/facts/{fact_id}", { params: { path: { fact_id } }, body: change });
}

export function forgetFact(fact_id: string) {
  return api.DELETE("/api/memory/facts/{fact_id}", { params: { path: { fact_id } } });
}

export async function answerSuggestion(suggestion_id: string, keep: boolean) {
  const params = { path: { suggestion_id } };
  await (keep
    ? api.POST("/api/memory/suggestions/{suggestion_id}/keep", { params })
    : api.DELETE("/api/memory/suggestions/{suggestion_id}", { params }));
}

export function rewriteSummary(conversation_id: string, text: string) {
  const params = { path: { conversation_id } };
  return api.PUT("/api/memory/summaries/{conversation_id}", { params, body: { text } });
}

export function forgetSummary(conversation_id: string) {
  return api.DELETE("/api/memory/summaries/{conversation_id}", {
    params: { path: { conversation_id } },
  });
}

export function forgetPartLine({ part, id }: Schemas["PartLine"]) {
  return api.DELETE("/api/memory/parts/{part}", {
    params: { path: { part }, query: { line_id: id } },
  });
}

/** One request serves a conversation's answers, and only a newer answer asks for another. */
export function learnedIn(conversation_id: string, answeredAt?: string) {
  const params = { path: { conversation_id } };
  return queryOptions({
    queryKey: [...MEMORY, "learned", conversation_id],
    queryFn: () => body(api.GET("/api/memory/conversations/{conversation_id}", { params })),
    enabled: !!answeredAt,
    staleTime: ({ state }) =>
      answeredAt && state.data && Date.parse(state.data.as_of) < Date.parse(answeredAt)
        ? 0
        : 60_000,
  });
}
