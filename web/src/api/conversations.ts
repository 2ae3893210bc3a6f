import { queryOptions } from "@tanstack/react-query";

import { api, body } from "./client";
import { paged } from "./paging";
import type { Conversation, Schemas } from "./types";

export type Attachments = Pick<Conversation, "collections" | "pins" | "retrieval_mode">;

const at = (conversation_id: string) => ({ path: { conversation_id } });

export const CONVERSATIONS = ["conversations"];

export const conversationList = paged([...CONVERSATIONS, "list"], (cursor) =>
  body(api.GET("/api/conversations", { params: { query: { cursor } } })),
);

export function conversationSearch(q: string) {
  return paged([...CONVERSATIONS, "search", q], (cursor) =>
    body(api.GET("/api/conversations", { params: { query: { cursor, q } } })),
  );
}

export function conversationQuery(id: string) {
  return queryOptions({
    queryKey: [...CONVERSATIONS, id],
    queryFn: () => body(api.GET("/api/conversations/{conversation_id}", { params: at(id) })),
  });
}

/** Newest first. */
export function messageList(id: string) {
  return paged(["messages", id], (cursor) =>
    body(
      api.GET("/api/conversations/{conversation_id}/messages", {
        params: { ...at(id), query: { cursor, order: "newest" } },
      }),
    ),
  );
}

export function createConversation(form: Schemas["ConversationForm"]) {
  return body(api.POST("/api/conversations", { body: form }));
}

export function changeConversation(id: string, change: Schemas["ConversationChange"]) {
  return body(api.PATCH("/api/conversations/{conversation_id}", { params: at(id), body: change }));
}

export function exportConversation(id: string, format: "markdown" | "json") {
  const params = { ...at(id), query: { format } };
  return body(api.GET("/api/conversations/{conversation_id}/export", { params, parseAs: "blob" }));
}

export function deleteConversation(id: string) {
  return api.DELETE("/api/conversations/{conversation_id}", { params: at(id) });
}

export function sendMessage(id: string, message: Schemas["NewMessage"], idempotencyKey: string) {
  const params = { ...at(id), header: { "idempotency-key": idempotencyKey } };
  return body(api.POST("/api/conversations/{conversation_id}/messages", { params, body: message }));
}
