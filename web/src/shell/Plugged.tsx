import { Suspense, type ComponentType } from "react";

import { CrashGuard } from "@/ui/CrashGuard";

interface Props<Given> {
  parts: ComponentType<Given>[];
  given: Given;
}

/** The features' parts for one slot. One that is slow to load, or fails, doesn't hold up the rest. */
export function Plugged<Given extends object>({ parts, given }: Props<Given>) {
  return parts.map((Part, index) => (
    <CrashGuard key={index} quiet>
      <Suspense>
        <Part {...given} />
      </Suspense>
    </CrashGuard>
  ));
}
