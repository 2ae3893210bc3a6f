import { keepPreviousData, queryOptions, skipToken } from "@tanstack/react-query";

import { api, body, send } from "@/api/client";
import { everything, paged } from "@/api/paging";
import type { Schemas } from "@/api/types";
import { dataAddress } from "@/ui/dataAddress";

export type Catalog = Schemas["CatalogView"];
export type Column = Catalog["columns"][number];
export type Correction = Schemas["Correction-Input"];
export type Item = Schemas["ItemView"];
export type Extraction = Schemas["ExtractionView"];

export const CATALOGS = ["catalogs"];
const POLL_MS = 1_000;
const REQUEST_BYTES = 3_800_000;

const at = (catalog_id: string) => ({ params: { path: { catalog_id } } });
const atItem = (catalog_id: string, item_id: string) => ({
  params: { path: { catalog_id, item_id } },
});
const isWorking = ({ status, tending }: Catalog) => status === "indexing" || tending;

export const catalogsQuery = queryOptions({
  queryKey: [...CATALOGS, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/catalogs", { params: { query: { cursor } } }))),
  refetchInterval: ({ state }) => (state.data?.some(isWorking) ? POLL_MS : false),
});

export function catalogQuery(id: string) {
  return queryOptions({
    queryKey: [...CATALOGS, id],
    queryFn: () => body(api.GET("/api/catalogs/{catalog_id}", at(id))),
    refetchInterval: ({ state }) => (state.data && isWorking(state.data) ? POLL_MS : false),
  });
}

/** Keyed by the catalog's version, so that any change brings the rows afresh. */
export function itemsQuery({ id, version }: Catalog, text: string, order_by?: string) {
  const options = paged(["catalog items", id, version, text, order_by], (cursor) =>
    body(
      api.GET("/api/catalogs/{catalog_id}/items", {
        params: { ...at(id).params, query: { text, order_by, cursor } },
      }),
    ),
  );
  return { ...options, placeholderData: keepPreviousData };
}

export function itemQuery(id: string, itemId: string) {
  return queryOptions({
    queryKey: [...CATALOGS, id, itemId],
    queryFn: () => body(api.GET("/api/catalogs/{catalog_id}/items/{item_id}", atItem(id, itemId))),
  });
}

export function pictureQuery(catalog_id: string, file_id: string) {
  const params = { path: { catalog_id, file_id } };
  return queryOptions({
    queryKey: ["catalog picture", catalog_id, file_id],
    queryFn: () =>
      body<Blob>(
        api.GET("/api/catalogs/{catalog_id}/files/{file_id}", { params, parseAs: "blob" }),
      ).then(dataAddress),
    staleTime: Infinity,
  });
}

export function extractionQuery(catalog_id: string, extraction_id: string | undefined) {
  return queryOptions({
    queryKey: ["catalog extraction", extraction_id],
    queryFn: extraction_id
      ? () =>
          body(
            api.GET("/api/catalogs/{catalog_id}/extractions/{extraction_id}", {
              params: { path: { catalog_id, extraction_id } },
            }),
          )
      : skipToken,
    refetchInterval: ({ state }) => (state.data?.status === "indexing" ? POLL_MS : false),
  });
}

/** A file too large for one request goes straight to storage, which must not see our key. */
async function withFile<Fields extends object>(file: File, fields: Fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, String(value));
  if (file.size <= REQUEST_BYTES) form.append("file", file);
  else {
    const upload = await body(api.POST("/api/catalog-uploads", { body: { size: file.size } }));
    await send(new Request(upload.url, { method: "PUT", body: file }));
    form.append("upload", upload.id);
    form.append("filename", file.name.slice(-200));
  }
  return { body: fields, bodySerializer: () => form };
}

export async function createCatalog(file: File, fields: Schemas["NewCatalog"]) {
  return body(api.POST("/api/catalogs", await withFile(file, fields)));
}

export async function importAgain(id: string, file: File, fields: Schemas["NewImport"]) {
  const request = { ...at(id), ...(await withFile(file, fields)) };
  return body(api.POST("/api/catalogs/{catalog_id}/imports", request));
}

export async function extractItem(id: string, file: File) {
  const request = { ...at(id), ...(await withFile(file, {})) };
  return body(api.POST("/api/catalogs/{catalog_id}/extractions", request));
}

export async function attachFile(id: string, itemId: string, file: File) {
  const request = { ...atItem(id, itemId), ...(await withFile(file, {})) };
  return api.POST("/api/catalogs/{catalog_id}/items/{item_id}/files", request);
}

export function detachFile(catalog_id: string, item_id: string, file_id: string) {
  const params = { path: { catalog_id, item_id, file_id } };
  return api.DELETE("/api/catalogs/{catalog_id}/items/{item_id}/files/{file_id}", { params });
}

export function datasheetLink(catalog_id: string, file_id: string) {
  const params = { path: { catalog_id, file_id } };
  return body(api.GET("/api/catalogs/{catalog_id}/files/{file_id}/link", { params }));
}

export function changeCatalog(id: string, changes: Schemas["CatalogChanges"]) {
  return api.PATCH("/api/catalogs/{catalog_id}", { ...at(id), body: changes });
}

export function correctColumn(id: string, name: string, correction: Correction) {
  return api.PATCH("/api/catalogs/{catalog_id}/columns", {
    ...at(id),
    body: { [name]: correction },
  });
}

export function setKey(id: string, column: string | null) {
  return api.PUT("/api/catalogs/{catalog_id}/key", { ...at(id), body: { column } });
}

export function deleteCatalog(id: string) {
  return api.DELETE("/api/catalogs/{catalog_id}", at(id));
}

export function saveItem(id: string, itemId: string | undefined, item: Schemas["ItemChanges"]) {
  return body(
    itemId
      ? api.PATCH("/api/catalogs/{catalog_id}/items/{item_id}", {
          ...atItem(id, itemId),
          body: item,
        })
      : api.POST("/api/catalogs/{catalog_id}/items", { ...at(id), body: item }),
  );
}

export function deleteItem(id: string, itemId: string) {
  return api.DELETE("/api/catalogs/{catalog_id}/items/{item_id}", atItem(id, itemId));
}
