import { CalendarClock, Inbox } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

import { UnreadBadge } from "./inbox/UnreadBadge";

export default {
  screens: [
    { path: "/schedules", screen: lazy(() => import("./SchedulesScreen")) },
    { path: "/schedules/new", screen: lazy(() => import("./NewScheduleScreen")) },
    { path: "/schedules/:id/:tab?", screen: lazy(() => import("./ScheduleScreen")) },
    { path: "/inbox", screen: lazy(() => import("./inbox/InboxScreen")) },
  ],
  places: [
    { href: "/inbox", icon: Inbox, label: "Inbox", order: 35, badge: UnreadBadge },
    { href: "/schedules", icon: CalendarClock, label: "Schedules", order: 45 },
  ],
} satisfies Feature;
