import { createContext, use } from "react";

import type { User } from "@/api/types";

export const Me = createContext<User | null>(null);

export function useMe(): User {
  const me = use(Me);
  if (!me) throw new Error("useMe is for screens inside <SignedIn>.");
  return me;
}
