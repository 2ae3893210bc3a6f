import { lazy, Suspense } from "react";

import classes from "./Markdown.module.css";

const Formula = lazy(() => import("./Formula"));

/** A formula, as its source until the typesetter has loaded. */
export function Maths({ tex, displayed = false }: { tex: string; displayed?: boolean }) {
  const formula = (
    <Suspense fallback={tex}>
      <Formula tex={tex} displayed={displayed} />
    </Suspense>
  );
  if (!displayed) return formula;
  return (
    <div className={classes.maths} tabIndex={0}>
      {formula}
    </div>
  );
}
