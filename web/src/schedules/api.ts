import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type Schedule = Schemas["ScheduleView"];
export type Run = Schemas["ScheduleRunView"];
export type Timing = Schemas["TimingForm"];

export const SCHEDULES = ["schedules"];

const at = (schedule_id: string) => ({ path: { schedule_id } });

export function isGoing(run: Run | null | undefined): boolean {
  return run?.status === "queued" || run?.status === "running";
}

/** A run can begin at any minute, and one that has begun may end at any second. */
export function pollFor(run: Run | null | undefined): number {
  return isGoing(run) ? 2_000 : 20_000;
}

export const scheduleList = paged([...SCHEDULES, "list"], (cursor) =>
  body(api.GET("/api/schedules", { params: { query: { cursor } } })),
);

export function scheduleQuery(id: string) {
  return queryOptions({
    queryKey: [...SCHEDULES, id],
    queryFn: () => body(api.GET("/api/schedules/{schedule_id}", { params: at(id) })),
    refetchInterval: ({ state }) => pollFor(state.data?.last_run),
  });
}

export function runList(id: string) {
  return paged([...SCHEDULES, id, "runs"], (cursor) =>
    body(
      api.GET("/api/schedules/{schedule_id}/runs", { params: { ...at(id), query: { cursor } } }),
    ),
  );
}

export function outlookQuery(timing: Timing) {
  return queryOptions({
    queryKey: ["outlook", timing],
    queryFn: () => body(api.POST("/api/schedules/preview", { body: timing })),
  });
}

export function createSchedule(schedule: Schemas["NewSchedule"]) {
  return body(api.POST("/api/schedules", { body: schedule }));
}

export function changeSchedule(id: string, change: Schemas["ScheduleChange"]) {
  return body(api.PATCH("/api/schedules/{schedule_id}", { params: at(id), body: change }));
}

export function deleteSchedule(id: string) {
  return api.DELETE("/api/schedules/{schedule_id}", { params: at(id) });
}

export function runNow(id: string) {
  return body(api.POST("/api/schedules/{schedule_id}/runs", { params: at(id) }));
}
