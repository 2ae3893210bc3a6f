import { FolderKanban } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  screens: [
    { path: "/projects", screen: lazy(() => import("./ProjectsScreen")) },
    { path: "/projects/:id/:tab?", screen: lazy(() => import("./ProjectScreen")) },
  ],
  places: [{ href: "/projects", icon: FolderKanban, label: "Projects", order: 30 }],
  setupControls: [lazy(() => import("./ProjectPicker"))],
  headerControls: [lazy(() => import("./TrackingButton"))],
} satisfies Feature;
