import { FolderOpen, SquareTerminal } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  panes: [
    { name: "files", icon: FolderOpen, label: "Files", content: lazy(() => import("./FilesPane")) },
    {
      name: "terminal",
      icon: SquareTerminal,
      label: "Commands",
      content: lazy(() => import("./terminal/TerminalPane")),
    },
  ],
} satisfies Feature;
