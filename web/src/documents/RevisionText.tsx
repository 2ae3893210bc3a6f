import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";

import { textQuery } from "@/api/documents";
import { fromCodePoints } from "@/markdown/passage";
import { Loaded } from "@/ui/Loaded";

import { Reader } from "./Reader";

interface Props {
  documentId: string;
  revision: string;
  /** The passage to open at, as the server counts. */
  start?: number | null;
  end?: number | null;
}

export function RevisionText({ documentId, revision, start, end }: Props) {
  const query = useQuery(textQuery(documentId, revision));
  const text = query.data;
  const span = useMemo(
    () => (text && start != null && end != null ? fromCodePoints(text, { start, end }) : undefined),
    [text, start, end],
  );
  return (
    <Loaded query={query}>
      {(loaded) => <Reader key={`${revision} ${start} ${end}`} text={loaded} span={span} />}
    </Loaded>
  );
}
