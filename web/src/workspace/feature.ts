import { FolderOpen } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  panes: [
    { name: "files", icon: FolderOpen, label: "Files", content: lazy(() => import("./FilesPane")) },
  ],
} satisfies Feature;
