import { Brain } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  screens: [{ path: "/memory", screen: lazy(() => import("./MemoryScreen")) }],
  places: [{ href: "/memory", icon: Brain, label: "Memory", order: 60 }],
  replyActions: [lazy(() => import("./ReplyMemories"))],
} satisfies Feature;
