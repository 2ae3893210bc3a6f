import createClient from "openapi-fetch";

import { storedKey } from "@/session/key";

import { Problem } from "./problem";
import type { paths } from "./schema";

/** `fetch`, with every failure thrown as a Problem. */
export async function send(request: Request): Promise<Response> {
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : Problem.unreachable();
  });
  if (!response.ok) throw await Problem.from(response);
  return response;
}

export function sendSigned(request: Request): Promise<Response> {
  if (!request.headers.has("Authorization")) {
    request.headers.set("Authorization", `Bearer ${storedKey()}`);
  }
  return send(request);
}

export const api = createClient<paths>({ fetch: sendSigned });

/** The body of a reply. Failures have been thrown by then, so there always is one. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}
