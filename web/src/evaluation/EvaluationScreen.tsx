import { useParams } from "wouter";

import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { Page } from "@/ui/Page";
import { RoutedTabs } from "@/ui/RoutedTabs";

import { GoldSets } from "./gold/GoldSets";
import { Reports } from "./reports/Reports";
import { Judge } from "./review/Judge";
import { TaskQueue } from "./review/TaskQueue";

export default function EvaluationScreen() {
  const { tab } = useParams();
  const isAdmin = useMe().role === "admin";
  const tabs = [
    { name: "reports", label: t("Reports"), content: <Reports /> },
    { name: "gold", label: t("Gold sets"), content: <GoldSets /> },
    { name: "candidates", label: t("Candidates"), content: <TaskQueue queue="candidates" /> },
    { name: "feedback", label: t("Feedback"), content: <TaskQueue queue="feedback" /> },
    { name: "judge", label: t("Judge"), content: <Judge /> },
  ];
  return (
    <Page
      title={t("Evaluation")}
      description={t("How good the answers are, and whether a change made them worse.")}
    >
      {isAdmin ? <RoutedTabs base="/evaluation" current={tab} tabs={tabs} /> : <Reports />}
    </Page>
  );
}
