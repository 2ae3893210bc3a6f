import { useQuery } from "@tanstack/react-query";

import { usersQuery } from "@/api/instance";
import type { Conversation } from "@/api/types";
import { t, type Phrase } from "@/i18n";

import type { Role, WorkItem } from "./api";

type Tracking = Conversation["tracking"];
export type Looks<Value extends string> = Record<Value, { label: Phrase; color: string }>;

export const ROLES: Looks<Role> = {
  owner: { label: "Owner", color: "well" },
  editor: { label: "Editor", color: "gray" },
  viewer: { label: "Viewer", color: "gray" },
};

export const COLUMNS: Looks<WorkItem["status"]> = {
  todo: { label: "To do", color: "gray" },
  doing: { label: "In progress", color: "blue" },
  blocked: { label: "Blocked", color: "orange" },
  done: { label: "Done", color: "well" },
};

export const STATUSES: Looks<NonNullable<Tracking["status"]>> = {
  open: { label: "Not started", color: "gray" },
  in_progress: { label: "In progress", color: "blue" },
  blocked: { label: "Blocked", color: "orange" },
  resolved: { label: "Resolved", color: "well" },
  closed: { label: "Closed", color: "gray" },
};

export const SEVERITIES: Looks<NonNullable<Tracking["severity"]>> = {
  low: { label: "Low", color: "gray" },
  medium: { label: "Medium", color: "blue" },
  high: { label: "High", color: "orange" },
  critical: { label: "Critical", color: "red" },
};

export function choices<Value extends string>(looks: Looks<Value>) {
  return (Object.keys(looks) as Value[]).map((value) => ({ value, label: t(looks[value].label) }));
}

/** These users as choices, by name. */
export function usePeople(ids: readonly string[]) {
  const users = useQuery(usersQuery).data ?? [];
  return users
    .filter(({ id }) => ids.includes(id))
    .map(({ id, name }) => ({ value: id, label: name }));
}
