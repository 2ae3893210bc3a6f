import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { everything, paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type Expert = Schemas["ExpertView"];
export type ExpertDetail = Schemas["ExpertDetail"];
export type Definition = Schemas["DefinitionView"];
export type Outline = Definition["outline"];

export const EXPERTS = ["experts"];
export const DEFAULT_EXPERT = "default";

const at = (expert_id: string) => ({ path: { expert_id } });

/** The part of a request that sends one file as a form. */
export function withFile(file: File) {
  const form = new FormData();
  form.append("file", file);
  return { body: { file: "" }, bodySerializer: () => form };
}

/** Without the default expert. */
export const expertsQuery = queryOptions({
  queryKey: [...EXPERTS, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/experts", { params: { query: { cursor } } }))),
  select: (experts) => experts.filter(({ id }) => id !== DEFAULT_EXPERT),
});

export const examplesQuery = queryOptions({
  queryKey: [...EXPERTS, "examples"],
  queryFn: async () => (await body(api.GET("/api/experts/examples"))).items,
});

export function expertQuery(id: string) {
  return queryOptions({
    queryKey: [...EXPERTS, "one", id],
    queryFn: () => body(api.GET("/api/experts/{expert_id}", { params: at(id) })),
  });
}

export function revisionsQuery(id: string) {
  return paged([...EXPERTS, "revisions", id], (cursor) =>
    body(
      api.GET("/api/experts/{expert_id}/revisions", { params: { ...at(id), query: { cursor } } }),
    ),
  );
}

export function draftExpert(name: string, description: string) {
  const outline = { name, description, instructions: "" };
  return body(api.POST("/api/experts", { params: { query: { publish: false } }, body: outline }));
}

export function saveExpert(id: string, outline: Outline, publish: boolean) {
  const params = { ...at(id), query: { publish } };
  return api.PUT("/api/experts/{expert_id}/draft", { params, body: outline });
}

export function discardDraft(id: string) {
  return api.DELETE("/api/experts/{expert_id}/draft", { params: at(id) });
}

export function restoreRevision(expert_id: string, number: number) {
  const params = { path: { expert_id, number } };
  return api.POST("/api/experts/{expert_id}/revisions/{number}/restore", { params });
}

export function addStarterFile(expert_id: string, path: string, file: File) {
  const params = { path: { expert_id, path } };
  return api.PUT("/api/experts/{expert_id}/draft/files/{path}", { params, ...withFile(file) });
}

export function removeStarterFile(expert_id: string, path: string) {
  const params = { path: { expert_id, path } };
  return api.DELETE("/api/experts/{expert_id}/draft/files/{path}", { params });
}

export function shareExpert(id: string, sharing: Schemas["SharingChange"]) {
  return api.PATCH("/api/experts/{expert_id}", { params: at(id), body: sharing });
}

export function deleteExpert(id: string) {
  return api.DELETE("/api/experts/{expert_id}", { params: at(id) });
}

export function importExpert(file: File, replace: boolean) {
  const params = { query: { replace } };
  return body(api.POST("/api/experts/import", { params, ...withFile(file) }));
}

export function exportExpert(id: string) {
  return body(api.GET("/api/experts/{expert_id}/export", { params: at(id), parseAs: "blob" }));
}

export function installExample(name: string) {
  return body(api.POST("/api/experts/examples/{name}", { params: { path: { name } } }));
}
