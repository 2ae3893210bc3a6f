import { queryOptions } from "@tanstack/react-query";

import { api, body, sendSigned } from "./client";
import { paged } from "./paging";

const at = (task_id: string) => ({ path: { task_id } });

export const taskList = paged(["tasks", "list"], (cursor) =>
  body(api.GET("/api/tasks", { params: { query: { cursor } } })),
);

function getTask(id: string) {
  return body(api.GET("/api/tasks/{task_id}", { params: at(id) }));
}

export function taskQuery(id: string) {
  return queryOptions({ queryKey: ["tasks", id], queryFn: () => getTask(id), staleTime: 0 });
}

export function checkpointList(id: string) {
  return paged(["tasks", id, "steps"], (cursor) =>
    body(api.GET("/api/tasks/{task_id}/steps", { params: { ...at(id), query: { cursor } } })),
  );
}

export function imagesQuery(id: string) {
  return queryOptions({
    queryKey: ["images", id],
    queryFn: async () =>
      (await body(api.GET("/api/tasks/{task_id}/images", { params: at(id) }))).items,
    staleTime: Infinity,
  });
}

/** On AWS the stream is on another host, which only the task can name. */
export async function openEvents(
  id: string,
  after: number,
  signal: AbortSignal,
): Promise<Response> {
  const { events_url } = await getTask(id);
  return sendSigned(new Request(events_url, { headers: { "Last-Event-ID": `${after}` }, signal }));
}

export function stopTask(id: string) {
  return api.POST("/api/tasks/{task_id}/stop", { params: at(id) });
}

export function resumeTask(id: string) {
  return api.POST("/api/tasks/{task_id}/resume", { params: at(id) });
}

export function regenerateTask(id: string) {
  // A turn can be replaced only once, so its id makes a retry safe.
  const params = { ...at(id), header: { "idempotency-key": `regenerate-${id}` } };
  return api.POST("/api/tasks/{task_id}/regenerate", { params });
}

export function answerApproval(task_id: string, call_id: string, approve: boolean) {
  return api.POST("/api/tasks/{task_id}/approvals/{call_id}", {
    params: { path: { task_id, call_id } },
    body: { approve },
  });
}
