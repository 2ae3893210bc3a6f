import { useRef } from "react";

/** Gives a request that is tried again the key of its first try, so that it takes effect once. */
export function useIdempotencyKey() {
  const last = useRef<{ request: string; key: string }>(undefined);
  return {
    keyFor(request: unknown): string {
      const written = JSON.stringify(request);
      if (last.current?.request !== written) last.current = { request: written, key: randomKey() };
      return last.current.key;
    },
    /** Call once it has worked: the same words after that are a new request. */
    settle() {
      last.current = undefined;
    },
  };
}

// `crypto.randomUUID` is missing where the app is served over plain HTTP to another machine.
export function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
