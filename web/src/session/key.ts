/** The API key of whoever is signed in. All tabs share it. */
import { useSyncExternalStore } from "react";

const STORED = "stepwell.key";
const listeners = new Set<() => void>();

export function storedKey(): string | null {
  return localStorage.getItem(STORED);
}

export function storeKey(key: string | null) {
  if (key) localStorage.setItem(STORED, key);
  else localStorage.removeItem(STORED);
  listeners.forEach((listener) => listener());
}

/** Keys are printable ASCII. Anything else would make `fetch` throw on the header. */
export function isKeyShaped(text: string): boolean {
  return /^[!-~]+$/.test(text);
}

export function signInLink(key: string): string {
  return `${location.origin}/#key=${encodeURIComponent(key)}`;
}

export function keyInLink(link: string): string | null {
  return new URLSearchParams(link.split("#")[1]).get("key");
}

/** Takes the key from `/#key=...`, and keeps it out of the address bar and the history. */
export function acceptSignInLinks() {
  const accept = () => {
    const key = keyInLink(location.hash);
    if (key === null) return;
    history.replaceState(null, "", location.pathname + location.search);
    if (isKeyShaped(key)) storeKey(key);
  };
  accept();
  addEventListener("hashchange", accept);
}

export function onKeyChange(listener: () => void): () => void {
  const onStorage = (event: StorageEvent) => event.key === STORED && listener();
  listeners.add(listener);
  addEventListener("storage", onStorage);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", onStorage);
  };
}

export function useKey(): string | null {
  return useSyncExternalStore(onKeyChange, storedKey);
}
