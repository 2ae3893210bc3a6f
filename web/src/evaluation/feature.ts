import { ClipboardCheck } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  places: [{ href: "/evaluation", icon: ClipboardCheck, label: "Evaluation", order: 80 }],
  screens: [
    { path: "/evaluation/reports/:id", screen: lazy(() => import("./reports/ReportScreen")) },
    {
      path: "/evaluation/gold/:id",
      screen: lazy(() => import("./gold/GoldSetScreen")),
      adminOnly: true,
    },
    { path: "/evaluation/:tab?", screen: lazy(() => import("./EvaluationScreen")) },
  ],
  replyActions: [lazy(() => import("./feedback/AnswerActions"))],
} satisfies Feature;
