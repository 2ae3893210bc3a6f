import { ScanSearch } from "lucide-react";

import { t } from "@/i18n";
import type { ReplyProps } from "@/shell/features";
import { useOpenPane } from "@/shell/panes";
import { IconButton } from "@/ui/IconButton";

export default function InspectButton({ question }: ReplyProps) {
  const open = useOpenPane();
  const inspect = () => open("inspector", question.task_id);
  return <IconButton icon={ScanSearch} label={t("Inspect")} onClick={inspect} />;
}
