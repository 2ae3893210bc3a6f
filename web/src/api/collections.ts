import { queryOptions } from "@tanstack/react-query";

import { api, body, send } from "./client";
import { everything } from "./paging";
import type { Collection, Schemas } from "./types";

const at = (collection_id: string) => ({ path: { collection_id } });

export const COLLECTIONS = ["collections"];
export const POLL_MS = 1_500;

export function isWorking({ counts, rebuilding }: Collection): boolean {
  return counts.indexing > 0 || rebuilding !== null;
}

export const collectionsQuery = queryOptions({
  queryKey: [...COLLECTIONS, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/collections", { params: { query: { cursor } } }))),
  refetchInterval: ({ state }) => (state.data?.some(isWorking) ? POLL_MS : false),
});

export function collectionQuery(id: string) {
  return queryOptions({
    queryKey: [...COLLECTIONS, id],
    queryFn: () => body(api.GET("/api/collections/{collection_id}", { params: at(id) })),
    refetchInterval: ({ state }) => (state.data && isWorking(state.data) ? POLL_MS : false),
  });
}

export const embeddersQuery = queryOptions({
  queryKey: ["models", "embedders"],
  queryFn: async () => (await body(api.GET("/api/embedders"))).items,
});

export function createCollection(collection: Schemas["NewCollection"]) {
  return body(api.POST("/api/collections", { body: collection }));
}

export function installExample() {
  return body(api.POST("/api/collections/example"));
}

export function changeCollection(id: string, changes: Schemas["CollectionChanges"]) {
  return body(api.PATCH("/api/collections/{collection_id}", { params: at(id), body: changes }));
}

export function rebuildCollection(id: string, request: Schemas["RebuildRequest"]) {
  return api.POST("/api/collections/{collection_id}/rebuild", { params: at(id), body: request });
}

export function deleteCollection(id: string) {
  return api.DELETE("/api/collections/{collection_id}", { params: at(id) });
}

export function searchCollection(id: string, request: Schemas["SearchRequest"]) {
  return body(
    api.POST("/api/collections/{collection_id}/search", { params: at(id), body: request }),
  );
}

export async function addFiles(id: string, files: readonly { path: string; file: Blob }[]) {
  const form = new FormData();
  for (const { path, file } of files) form.append("file", file, path);
  const request = { params: at(id), body: { file: [] }, bodySerializer: () => form };
  return (await body(api.POST("/api/collections/{collection_id}/documents", request))).items;
}

/** For a file too large for one request: it goes straight to storage, which must not see our key. */
export async function addLargeFile(collection_id: string, path: string, file: Blob) {
  const upload = await body(
    api.POST("/api/collections/{collection_id}/uploads", {
      params: at(collection_id),
      body: { path, size: file.size },
    }),
  );
  await send(new Request(upload.url, { method: "PUT", body: file }));
  const params = { path: { collection_id, upload_id: upload.id } };
  await api.POST("/api/collections/{collection_id}/uploads/{upload_id}/complete", { params });
}
