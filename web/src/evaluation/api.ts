import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { everything, paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type Run = Schemas["EvaluationView"];
export type Report = Schemas["RunReport"];
export type GoldSet = Schemas["GoldSet"];
export type GoldCase = Schemas["GoldCase-Output"];
export type Queued = Schemas["QueuedTask"];
export type Queue = "feedback" | "disagreements" | "candidates";

export const RUNS = ["evaluations"];
export const GOLD = ["gold-sets"];
export const REVIEWS = ["reviews"];
export const POLL_MS = 1_500;

export const ofTask = (task_id: string) => ({ params: { path: { task_id } } });
export const ofRun = (run_id: string) => ({ params: { path: { run_id } } });
export const ofSet = (gold_set_id: string) => ({ params: { path: { gold_set_id } } });

export function assessmentQuery(taskId: string) {
  return queryOptions({
    queryKey: ["assessments", taskId],
    queryFn: () => body(api.GET("/api/tasks/{task_id}/assessment", ofTask(taskId))),
    refetchInterval: ({ state }) => (state.data?.review === "due" ? 10_000 : false),
  });
}

export const runList = paged([...RUNS, "list"], (cursor) =>
  body(api.GET("/api/evaluations", { params: { query: { cursor } } })),
);

export function runQuery(id: string) {
  return queryOptions({
    queryKey: [...RUNS, id],
    queryFn: () => body(api.GET("/api/evaluations/{run_id}", ofRun(id))),
    refetchInterval: ({ state }) => (state.data && !state.data.report ? POLL_MS : false),
  });
}

export function resultList(run_id: string) {
  return paged([...RUNS, run_id, "cases"], (cursor) =>
    body(
      api.GET("/api/evaluations/{run_id}/cases", {
        params: { path: { run_id }, query: { cursor } },
      }),
    ),
  );
}

export const goldSetsQuery = queryOptions({
  queryKey: [...GOLD, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/gold-sets", { params: { query: { cursor } } }))),
});

export function goldSetQuery(id: string) {
  return queryOptions({
    queryKey: [...GOLD, id],
    queryFn: () => body(api.GET("/api/gold-sets/{gold_set_id}", ofSet(id))),
  });
}

export function goldCaseList(gold_set_id: string) {
  return paged([...GOLD, gold_set_id, "cases"], (cursor) =>
    body(
      api.GET("/api/gold-sets/{gold_set_id}/cases", {
        params: { path: { gold_set_id }, query: { cursor } },
      }),
    ),
  );
}

export function uploading(files: readonly File[]) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  return { body: { file: [] }, bodySerializer: () => form };
}

export const standingQuery = queryOptions({
  queryKey: [...REVIEWS, "standing"],
  queryFn: () => body(api.GET("/api/reviews")),
});

export function queueList(queue: Queue) {
  return paged([...REVIEWS, queue], (cursor) =>
    body(api.GET("/api/reviews/{queue}", { params: { path: { queue }, query: { cursor } } })),
  );
}
