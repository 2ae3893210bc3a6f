/** The address if it is safe to link to. Relative ones mean nothing here, and `javascript:` runs. */
export function safeAddress(address: string | undefined): string | undefined {
  if (!address || !URL.canParse(address)) return undefined;
  const { protocol, href } = new URL(address);
  return ["http:", "https:", "mailto:"].includes(protocol) ? href : undefined;
}

export const NEW_TAB = { target: "_blank", rel: "noopener noreferrer nofollow" } as const;
