import { Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ListTree, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";

import { regenerateTask } from "@/api/tasks";
import type { Spent, UsageEvent } from "@/api/types";
import { t } from "@/i18n";
import { CopyIcon } from "@/ui/CopyIcon";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import { Usage } from "./Usage";

interface Props {
  taskId: string;
  text: string;
  usage: Spent | null | undefined;
  calls: UsageEvent[];
  regenerates: boolean;
  last: boolean;
  onChange: () => Promise<void>;
  onShowSteps?: () => void;
  /** Further buttons. */
  children: ReactNode;
}

export function ReplyActions({
  taskId,
  text,
  usage,
  calls,
  regenerates,
  last,
  onChange,
  onShowSteps,
  children,
}: Props) {
  const regenerating = useMutation({
    mutationFn: () => regenerateTask(taskId),
    onSuccess: onChange,
  });
  const regenerate = () => regenerating.mutate();
  const askToRegenerate = () =>
    askFirst({
      title: t("Regenerate this answer?"),
      consequence: t("The messages after it leave the conversation."),
      action: t("Regenerate"),
      onConfirm: regenerate,
    });
  return (
    <Group gap={0} ml={-6} mt={2}>
      {text && <CopyIcon text={text} label={t("Copy answer")} />}
      {regenerates && (
        <IconButton
          icon={RefreshCw}
          label={t("Regenerate")}
          loading={regenerating.isPending}
          onClick={last ? regenerate : askToRegenerate}
        />
      )}
      {onShowSteps && <IconButton icon={ListTree} label={t("Show steps")} onClick={onShowSteps} />}
      {children}
      {usage && usage.input_tokens > 0 && <Usage taskId={taskId} total={usage} calls={calls} />}
    </Group>
  );
}
