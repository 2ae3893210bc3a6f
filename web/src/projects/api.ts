import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { CONVERSATIONS } from "@/api/conversations";
import { everything, paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type Project = Schemas["ProjectView"];
export type Role = Project["role"];
export type WorkItem = Schemas["WorkItemView"];
export type ItemChange = Schemas["ItemChange"];

export const PROJECTS = ["projects"];
/** Other members and the agent change a project while it is on screen. */
export const POLL_MS = 8_000;

const at = (project_id: string) => ({ path: { project_id } });

export const projectsQuery = queryOptions({
  queryKey: [...PROJECTS, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/projects", { params: { query: { cursor } } }))),
});

export function projectQuery(id: string) {
  return queryOptions({
    queryKey: [...PROJECTS, id],
    queryFn: () => body(api.GET("/api/projects/{project_id}", { params: at(id) })),
  });
}

export function boardQuery(id: string) {
  const read = (cursor?: string) =>
    body(api.GET("/api/projects/{project_id}/items", { params: { ...at(id), query: { cursor } } }));
  return queryOptions({
    queryKey: [...PROJECTS, id, "board"],
    queryFn: () => everything(read),
    refetchInterval: POLL_MS,
  });
}

export function projectConversations(project_id: string, q: string, status: string | null) {
  return paged([...CONVERSATIONS, "project", project_id, q, status], async (cursor) => {
    const query = { project_id, q, cursor };
    const { items, next } = await body(api.GET("/api/conversations", { params: { query } }));
    return { items: items.filter(({ tracking }) => !status || tracking.status === status), next };
  });
}

export function createProject(project: Schemas["NewProject"]) {
  return body(api.POST("/api/projects", { body: project }));
}

export function changeProject(id: string, change: Schemas["ProjectChange"]) {
  return body(api.PATCH("/api/projects/{project_id}", { params: at(id), body: change }));
}

export function deleteProject(id: string) {
  return api.DELETE("/api/projects/{project_id}", { params: at(id) });
}

/** With no role, the member is removed. */
export async function setRole(project_id: string, user_id: string, role: Role | null) {
  const path = "/api/projects/{project_id}/members/{user_id}";
  const params = { path: { project_id, user_id } };
  await (role ? api.PUT(path, { params, body: { role } }) : api.DELETE(path, { params }));
}

export async function setCollection(project_id: string, collection_id: string, held: boolean) {
  const path = "/api/projects/{project_id}/collections/{collection_id}";
  const params = { path: { project_id, collection_id } };
  await (held ? api.PUT(path, { params }) : api.DELETE(path, { params }));
}

export function addItem(id: string, item: ItemChange) {
  return body(api.POST("/api/projects/{project_id}/items", { params: at(id), body: item }));
}

export function changeItem(project_id: string, number: number, change: ItemChange) {
  const params = { path: { project_id, number } };
  return body(api.PATCH("/api/projects/{project_id}/items/{number}", { params, body: change }));
}

export function deleteItem(project_id: string, number: number) {
  const params = { path: { project_id, number } };
  return api.DELETE("/api/projects/{project_id}/items/{number}", { params });
}
