/** What every member may know of the instance. */
import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, body } from "./client";
import { everything } from "./paging";

export const usersQuery = queryOptions({
  queryKey: ["users"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/users", { params: { query: { cursor } } }))),
});

export const modelQuery = queryOptions({
  queryKey: ["models", "answering"],
  queryFn: () => body(api.GET("/api/model")),
  staleTime: 60_000,
});

export const myBudgetQuery = queryOptions({
  queryKey: ["budgets", "mine"],
  queryFn: () => body(api.GET("/api/budget")),
});

export function useUserName(id: string): string {
  return (
    useQuery({ ...usersQuery, staleTime: 60_000 }).data?.find((user) => user.id === id)?.name ?? ""
  );
}
