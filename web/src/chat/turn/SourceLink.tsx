import { Text, UnstyledButton } from "@mantine/core";
import { createContext, use, type HTMLAttributes } from "react";

import type { Citation } from "@/api/types";
import { NEW_TAB, safeAddress } from "@/markdown/links";
import { openDialog } from "@/ui/dialogs";

/** Shows a cited passage. The screen decides where. */
export const OpenSource = createContext<(citation: Citation) => void>(() => {});

export function SourceLink({
  citation,
  ...rest
}: { citation: Citation } & HTMLAttributes<HTMLElement>) {
  const open = use(OpenSource);
  if (citation.kind === "web") {
    return (
      <UnstyledButton component="a" href={safeAddress(citation.path)} {...NEW_TAB} {...rest} />
    );
  }
  if (citation.kind === "item") {
    const row = <Text size="sm">{citation.quote}</Text>;
    return <UnstyledButton {...rest} onClick={() => openDialog(citation.title, row)} />;
  }
  return <UnstyledButton {...rest} onClick={() => open(citation)} />;
}
