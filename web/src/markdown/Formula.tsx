import "katex/dist/katex.min.css";

import katex from "katex";
import { useLayoutEffect, useRef } from "react";

/** KaTeX trusts nothing by default, so a formula can neither link nor load. */
export default function Formula({ tex, displayed }: { tex: string; displayed: boolean }) {
  const place = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    katex.render(tex, place.current!, {
      displayMode: displayed,
      throwOnError: false,
      errorColor: "var(--mantine-color-error)",
      strict: false,
      maxSize: 20,
    });
  }, [tex, displayed]);
  return <span ref={place} />;
}
