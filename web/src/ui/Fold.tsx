import { UnstyledButton } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

import classes from "./Fold.module.css";

interface Props {
  icon?: ReactNode;
  label: ReactNode;
  note?: ReactNode;
  /** Only made once the fold is open. */
  children: ReactNode;
}

export function Fold({ icon, label, note, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <UnstyledButton
        className={classes.handle}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {icon}
        <span className={classes.label}>{label}</span>
        {note && <span className={classes.note}>{note}</span>}
        <ChevronRight className={classes.chevron} />
      </UnstyledButton>
      {open && <div className={classes.body}>{children}</div>}
    </div>
  );
}
