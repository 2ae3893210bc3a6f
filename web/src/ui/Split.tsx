import { useSplitter } from "@mantine/hooks";
import type { ReactNode } from "react";

import { t } from "@/i18n";

import classes from "./Split.module.css";

interface Props {
  /** The name under which the browser remembers where the divider is. */
  name: string;
  /** The first side's share at first, in percent. */
  share: number;
  orientation?: "horizontal" | "vertical";
  first: ReactNode;
  second: ReactNode;
  /** Hides the other side, which keeps its state. */
  only?: "first" | "second";
}

/** Two sides, with a divider that the pointer or the arrow keys move. */
export function Split({ name, share, orientation = "horizontal", first, second, only }: Props) {
  const stored = `stepwell.split.${name}`;
  const initial = Number(localStorage.getItem(stored)) || share;
  const { ref, sizes, activeHandle, getHandleProps } = useSplitter<HTMLDivElement>({
    orientation,
    panels: [initial, 100 - initial].map((defaultSize) => ({ defaultSize, min: 20 })),
    step: 2,
    resetOnDoubleClick: false,
    onSizeChange: ([size]) => localStorage.setItem(stored, `${size}`),
  });
  return (
    <div
      ref={ref}
      className={classes.split}
      data-orientation={orientation}
      data-moving={activeHandle >= 0 || undefined}
    >
      <div className={classes.side} hidden={only === "second"} style={{ flexGrow: sizes[0] }}>
        {first}
      </div>
      <div
        className={classes.divider}
        hidden={!!only}
        aria-label={t("Resize")}
        {...getHandleProps({ index: 0 })}
      />
      <div className={classes.side} hidden={only === "first"} style={{ flexGrow: sizes[1] }}>
        {second}
      </div>
    </div>
  );
}
