import { queryOptions } from "@tanstack/react-query";

import { api, body } from "./client";
import { POLL_MS } from "./collections";
import { paged } from "./paging";
import type { Document, Schemas } from "./types";

const at = (document_id: string) => ({ path: { document_id } });

export const DOCUMENTS = ["documents"];

export interface DocumentFilter {
  q?: string;
  status?: Document["status"];
  limit: number;
}

export function documentList(collection_id: string, filter: DocumentFilter) {
  return paged([...DOCUMENTS, "in", collection_id, filter], (cursor) =>
    body(
      api.GET("/api/collections/{collection_id}/documents", {
        params: { path: { collection_id }, query: { ...filter, cursor } },
      }),
    ),
  );
}

export function documentQuery(id: string) {
  return queryOptions({
    queryKey: [...DOCUMENTS, id],
    queryFn: () => body(api.GET("/api/documents/{document_id}", { params: at(id) })),
    refetchInterval: ({ state }) => (state.data?.status === "indexing" ? POLL_MS : false),
  });
}

/** A revision's text never changes. */
export function textQuery(id: string, revision: string) {
  return queryOptions({
    queryKey: ["text", id, revision],
    queryFn: () =>
      body<string>(
        api.GET("/api/documents/{document_id}/text", {
          params: { ...at(id), query: { revision } },
          parseAs: "text",
        }),
      ),
    staleTime: Infinity,
  });
}

export function revisionList({ id, updated_at, status }: Document) {
  return paged([...DOCUMENTS, id, "revisions", updated_at, status], (cursor) =>
    body(
      api.GET("/api/documents/{document_id}/revisions", {
        params: { ...at(id), query: { cursor } },
      }),
    ),
  );
}

export function chunkList(id: string, revision: string) {
  return paged(["chunks", id, revision], (cursor) =>
    body(
      api.GET("/api/documents/{document_id}/chunks", {
        params: { ...at(id), query: { revision, cursor } },
      }),
    ),
  );
}

export function retryDocument(id: string) {
  return api.POST("/api/documents/{document_id}/retry", { params: at(id) });
}

export function deleteDocument(id: string) {
  return api.DELETE("/api/documents/{document_id}", { params: at(id) });
}

/** An address from which the browser can save the bytes that were uploaded. */
export async function originalAddress(id: string, revision: string): Promise<string> {
  const params = { ...at(id), query: { revision } };
  const { url } = await body(api.GET("/api/documents/{document_id}/original/link", { params }));
  if (url) return url;
  const bytes = await body<Blob>(
    api.GET("/api/documents/{document_id}/original", { params, parseAs: "blob" }),
  );
  const address = URL.createObjectURL(bytes);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  return address;
}

export function getDraft(id: string) {
  return body(api.GET("/api/documents/{document_id}/draft", { params: at(id) }));
}

export function saveDraft(id: string, change: Schemas["DraftChange"]) {
  return body(api.PUT("/api/documents/{document_id}/draft", { params: at(id), body: change }));
}

export function publishDraft(id: string, version: string) {
  return api.POST("/api/documents/{document_id}/draft/publish", {
    params: at(id),
    body: { version },
  });
}

export function discardDraft(id: string, version: string) {
  return api.DELETE("/api/documents/{document_id}/draft", {
    params: { ...at(id), query: { version } },
  });
}
