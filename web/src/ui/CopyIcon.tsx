import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";

import { t } from "@/i18n";

import { IconButton } from "./IconButton";

export function CopyIcon({ text, label = t("Copy") }: { text: string; label?: string }) {
  const { copy, copied, error } = useClipboard();
  const state = error ? t("The browser refused to copy") : copied ? t("Copied") : label;
  return <IconButton icon={copied ? Check : Copy} label={state} onClick={() => copy(text)} />;
}
