import { Button } from "@mantine/core";
import { Flag } from "lucide-react";
import { lazy } from "react";

import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import { SEVERITIES, STATUSES } from "./labels";

const TrackingForm = lazy(() => import("./TrackingForm"));

export default function TrackingButton({ conversation }: { conversation: Conversation }) {
  const { status, severity } = conversation.tracking;
  const looks = [status && STATUSES[status], severity && SEVERITIES[severity]].filter((it) => !!it);
  const open = () => openDialog(t("Tracking"), <TrackingForm conversation={conversation} />);
  const summary = looks.map(({ label }) => t(label)).join(" · ");
  const color = looks.at(-1)?.color;
  const label = summary ? `${t("Tracking")}: ${summary}` : t("Tracking");
  return (
    <>
      {summary && (
        <Button
          variant="light"
          size="compact-xs"
          flex="none"
          visibleFrom="sm"
          color={color}
          aria-label={label}
          onClick={open}
        >
          {summary}
        </Button>
      )}
      <IconButton
        icon={Flag}
        label={label}
        c={color}
        hiddenFrom={summary ? "sm" : undefined}
        onClick={open}
      />
    </>
  );
}
