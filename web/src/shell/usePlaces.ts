import { Library, ListChecks, Settings, SquarePen } from "lucide-react";

import { useMe } from "@/session/me";

import { plugged, type Place } from "./features";

const BUILT_IN: Place[] = [
  { href: "/", icon: SquarePen, label: "New chat", order: 0 },
  { href: "/collections", covers: ["/documents"], icon: Library, label: "Collections", order: 10 },
  { href: "/tasks", icon: ListChecks, label: "Tasks", order: 70 },
  { href: "/admin", icon: Settings, label: "Admin", order: 1000, adminOnly: true },
];

/** Where the user can go, in the sidebar's order. */
export function usePlaces(): Place[] {
  const isAdmin = useMe().role === "admin";
  return [...BUILT_IN, ...plugged("places")]
    .filter(({ adminOnly }) => isAdmin || !adminOnly)
    .toSorted((a, b) => a.order - b.order);
}
