import { queryOptions } from "@tanstack/react-query";

import { t } from "@/i18n";

import { api, body, send, sendSigned } from "./client";
import { everything, paged } from "./paging";
import type { Schemas } from "./types";

export type StoredFile = Schemas["FileView"];

/** A conversation's folder or a project's. */
export interface Folder {
  holder: "conversations" | "projects";
  id: string;
}

export const FILES = ["files"];
/** As the tag to expect: that there is no such file yet. */
export const ABSENT = "absent";
export const MOST_BYTES = 200_000_000;
const REQUEST_BYTES = 4_000_000;

// Both holders have the same routes, so the types of one serve for both.
const root = ({ holder }: Folder) => `/api/${holder}/{holder_id}` as "/api/projects/{holder_id}";
const at = ({ id }: Folder) => ({ path: { holder_id: id } });

function addressOf({ holder, id }: Folder, path: string): string {
  const segments = path.split("/");
  // The browser would resolve these before the server could refuse them.
  if (segments.includes("..")) throw new Error(t("A path can't leave the folder."));
  return `/api/${holder}/${id}/files/${segments.map(encodeURIComponent).join("/")}`;
}

export function filesQuery(folder: Folder) {
  return queryOptions({
    queryKey: [...FILES, folder],
    queryFn: () =>
      everything((cursor) =>
        body(api.GET(`${root(folder)}/files`, { params: { ...at(folder), query: { cursor } } })),
      ),
    staleTime: 0,
  });
}

export async function readFile(folder: Folder, path: string, version: number): Promise<Blob> {
  return (await sendSigned(new Request(`${addressOf(folder, path)}?version=${version}`))).blob();
}

/** Fails with 409 unless the file has the expected tag. With none it just adds a version. */
export async function saveFile(folder: Folder, path: string, content: Blob, expect?: string) {
  if (content.size > REQUEST_BYTES) return saveLargeFile(folder, path, content, expect);
  const headers = new Headers({ "Content-Type": "application/octet-stream" });
  if (expect === ABSENT) headers.set("If-None-Match", "*");
  else if (expect) headers.set("If-Match", `"${expect}"`);
  const request = new Request(addressOf(folder, path), { method: "PUT", headers, body: content });
  return (await (await sendSigned(request)).json()) as StoredFile;
}

/** It goes straight to storage, which must not see our key. */
async function saveLargeFile(folder: Folder, path: string, content: Blob, expect?: string) {
  const { id, url } = await body(
    api.POST(`${root(folder)}/file-uploads`, {
      params: at(folder),
      body: { path, size: content.size },
    }),
  );
  await send(new Request(url, { method: "PUT", body: content }));
  return body(
    api.POST(`${root(folder)}/file-uploads/{upload_id}/complete`, {
      params: { path: { holder_id: folder.id, upload_id: id } },
      body: { path, expect },
    }),
  );
}

export function deleteFile(folder: Folder, path: string) {
  return sendSigned(new Request(addressOf(folder, path), { method: "DELETE" }));
}

export function makeFolder(folder: Folder, path: string) {
  return body(api.POST(`${root(folder)}/folders`, { params: at(folder), body: { path } }));
}

export function moveFile(folder: Folder, source: string, target: string) {
  const request = { params: at(folder), body: { source, target } };
  return body(api.POST(`${root(folder)}/file-moves`, request));
}

export function versionList(folder: Folder, path: string) {
  return paged([...FILES, folder, "versions", path], (cursor) =>
    body(
      api.GET(`${root(folder)}/file-versions`, {
        params: { ...at(folder), query: { path, cursor } },
      }),
    ),
  );
}

export function revertFile(folder: Folder, path: string, version: number) {
  return api.POST(`${root(folder)}/file-reverts`, { params: at(folder), body: { path, version } });
}

export function trashList(folder: Folder) {
  return paged([...FILES, folder, "trash"], (cursor) =>
    body(api.GET(`${root(folder)}/trash`, { params: { ...at(folder), query: { cursor } } })),
  );
}

export function restoreFile(folder: Folder, file_id: string) {
  const params = { path: { holder_id: folder.id, file_id } };
  return api.POST(`${root(folder)}/trash/{file_id}/restore`, { params });
}

export function purgeFile(folder: Folder, file_id: string) {
  const params = { path: { holder_id: folder.id, file_id } };
  return api.DELETE(`${root(folder)}/trash/{file_id}`, { params });
}
