import { Bot, WandSparkles } from "lucide-react";
import { lazy } from "react";

import type { Feature } from "@/shell/features";

export default {
  screens: [
    { path: "/experts", screen: lazy(() => import("./ExpertsScreen")) },
    { path: "/experts/:id/:tab?", screen: lazy(() => import("./ExpertScreen")) },
    { path: "/skills", screen: lazy(() => import("./skills/SkillsScreen")) },
    { path: "/skills/:id", screen: lazy(() => import("./skills/SkillScreen")) },
  ],
  places: [
    { href: "/experts", icon: Bot, label: "Experts", order: 20 },
    { href: "/skills", icon: WandSparkles, label: "Skills", order: 50 },
  ],
  setupControls: [lazy(() => import("./ExpertPill"))],
  openings: [lazy(() => import("./Openings"))],
} satisfies Feature;
