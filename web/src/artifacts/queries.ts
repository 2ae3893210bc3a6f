import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { FILES, type Folder, type StoredFile } from "@/api/files";
import { everything } from "@/api/paging";

export const folderOf = (id: string): Folder => ({ holder: "conversations", id });

/** Under the key of the folder, so that whatever refreshes its files refreshes these. */
export function artifactsQuery(holder_id: string) {
  return queryOptions({
    queryKey: [...FILES, folderOf(holder_id), "artifacts"],
    queryFn: () =>
      everything((cursor) =>
        body(
          api.GET("/api/conversations/{holder_id}/artifacts", {
            params: { path: { holder_id }, query: { cursor } },
          }),
        ),
      ),
    staleTime: 0,
  });
}

export function previewQuery(holder_id: string, { id, path }: StoredFile, version: number) {
  return queryOptions({
    queryKey: ["artifact preview", id, version],
    queryFn: () =>
      body(
        api.GET("/api/conversations/{holder_id}/artifact-preview", {
          params: { path: { holder_id }, query: { path, version } },
        }),
      ),
    staleTime: Infinity,
  });
}

export function findArtifact(holder_id: string, file_id: string) {
  const params = { path: { holder_id, file_id } };
  return body(api.GET("/api/conversations/{holder_id}/artifacts/{file_id}", { params }));
}

/** Tells evaluation that the answer was of use. The user has their file whether or not this works. */
export function noteDownload(task_id: string) {
  const request = { params: { path: { task_id } }, body: { kind: "download" } } as const;
  api.POST("/api/tasks/{task_id}/signals", request).catch(() => {});
}
