import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";

export type Server = Schemas["ServerView"];
export type ServerTool = Schemas["ServerTool"];

export const MCP = ["mcp"];

const at = (server_id: string) => ({ path: { server_id } });

export const serversQuery = queryOptions({
  queryKey: [...MCP, "servers"],
  queryFn: async () => (await body(api.GET("/api/mcp/servers"))).items,
});

export function toolsQuery(id: string) {
  return queryOptions({
    queryKey: [...MCP, "tools", id],
    queryFn: async () =>
      (await body(api.GET("/api/mcp/servers/{server_id}/tools", { params: at(id) }))).items,
  });
}

export function addServer(server: Schemas["NewServer"]) {
  return body(api.POST("/api/mcp/servers", { body: server }));
}

export function changeServer(id: string, change: Schemas["ServerChange"]) {
  return body(api.PATCH("/api/mcp/servers/{server_id}", { params: at(id), body: change }));
}

export function removeServer(id: string) {
  return api.DELETE("/api/mcp/servers/{server_id}", { params: at(id) });
}

export function testServer(id: string) {
  return body(api.POST("/api/mcp/servers/{server_id}/test", { params: at(id) }));
}

export function callTool(id: string, call: Schemas["ManualCall"]) {
  return body(api.POST("/api/mcp/servers/{server_id}/calls", { params: at(id), body: call }));
}
