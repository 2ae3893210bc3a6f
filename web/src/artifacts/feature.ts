import { FileText } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  panes: [
    {
      name: "artifacts",
      icon: FileText,
      label: "Artifacts",
      content: lazy(() => import("./ArtifactsPane")),
    },
  ],
} satisfies Feature;
