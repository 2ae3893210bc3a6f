import { useCallback, useState } from "react";

import type { Citation } from "@/api/types";

export const SOURCE = "source";

interface Visit {
  subject?: string;
  /** Grows each time that a subject is asked for, so that asking again shows it afresh. */
  asked: number;
}

export type Panes = ReturnType<typeof usePanes>;

/** What is beside the chat. A pane that has been shown keeps its state while another is. */
export function usePanes() {
  const [open, setOpen] = useState(false);
  const [current, setCurrent] = useState<string>();
  const [visits, setVisits] = useState<Record<string, Visit>>({});
  const [source, setSource] = useState<Citation>();

  const show = useCallback((name: string, subject?: string) => {
    setOpen(true);
    setCurrent(name);
    setVisits((earlier) => {
      const visit = earlier[name];
      if (visit && subject === undefined) return earlier;
      return { ...earlier, [name]: { subject, asked: (visit?.asked ?? 0) + 1 } };
    });
  }, []);
  const showSource = useCallback(
    (citation: Citation) => {
      setSource(citation);
      show(SOURCE, citation.path);
    },
    [show],
  );
  return { open, current, visits, source, show, showSource, fold: () => setOpen(false) };
}
