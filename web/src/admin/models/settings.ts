import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";

export type ModelSettings = Schemas["ModelSettings"];
export type Endpoint = Schemas["EndpointView"];
export type Role = Schemas["RoleView"]["role"];

/** Prices and roles decide whether budgets can count. */
export const AFFECTED = [["models"], ["budgets"]];

export const settingsQuery = queryOptions({
  queryKey: ["models", "settings"],
  queryFn: () => body(api.GET("/api/models")),
});

export function saveEndpoint(name: string, form: Schemas["EndpointForm"]) {
  return api.PUT("/api/models/endpoints/{name}", { params: { path: { name } }, body: form });
}

export function removeEndpoint(name: string) {
  return api.DELETE("/api/models/endpoints/{name}", { params: { path: { name } } });
}

/** Tests the form if there is one, and else what is stored. */
export function testEndpoint(name: string, form?: Schemas["EndpointForm"]) {
  return body(
    api.POST("/api/models/endpoints/{name}/test", { params: { path: { name } }, body: form }),
  );
}

export function assignRole(role: Role, endpoints: string[]) {
  return api.PUT("/api/models/roles/{role}", { params: { path: { role } }, body: { endpoints } });
}

export function savePrices(prices: Schemas["PriceList"]) {
  return api.PUT("/api/models/prices", { body: prices });
}
