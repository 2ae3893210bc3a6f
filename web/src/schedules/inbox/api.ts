import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { paged } from "@/api/paging";
import type { Schemas } from "@/api/types";

export type InboxItem = Schemas["InboxItem"];

export const INBOX = ["inbox"];
export const POLL_MS = 30_000;

const at = (notice_id: string) => ({ params: { path: { notice_id } } });

export const inboxList = paged([...INBOX, "list"], (cursor) =>
  body(api.GET("/api/inbox", { params: { query: { cursor } } })),
);

export const unreadQuery = queryOptions({
  queryKey: [...INBOX, "unread"],
  queryFn: () => body(api.GET("/api/inbox/unread")),
  refetchInterval: POLL_MS,
});

export const webhookQuery = queryOptions({
  queryKey: ["webhook"],
  queryFn: () => body(api.GET("/api/inbox/webhook")),
});

export const markRead = (id: string) => api.POST("/api/inbox/{notice_id}/read", at(id));
export const markAllRead = () => api.POST("/api/inbox/read");
export const dismiss = (id: string) => api.DELETE("/api/inbox/{notice_id}", at(id));
export const setWebhook = (url: string) => body(api.PUT("/api/inbox/webhook", { body: { url } }));
export const testWebhook = () => body(api.POST("/api/inbox/webhook/test"));
export const removeWebhook = () => api.DELETE("/api/inbox/webhook");
