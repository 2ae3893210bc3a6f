import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Suspense, type ReactNode } from "react";

import { t } from "@/i18n";

import { Loading } from "./Loaded";

export function openDialog(title: string, content: ReactNode, size = "md") {
  const children = <Suspense fallback={<Loading />}>{content}</Suspense>;
  modals.open({ title, children, size, closeButtonProps: { "aria-label": t("Close") } });
}

export function closeDialog() {
  modals.closeAll();
}

interface Question {
  title: string;
  /** What will be lost. */
  consequence: string;
  action: string;
  onConfirm: () => void;
}

/** Asks before something that can't be undone. */
export function askFirst({ title, consequence, action, onConfirm }: Question) {
  modals.openConfirmModal({
    title,
    children: <Text size="sm">{consequence}</Text>,
    labels: { confirm: action, cancel: t("Cancel") },
    confirmProps: { color: "red.9" },
    withCloseButton: false,
    onConfirm,
  });
}
