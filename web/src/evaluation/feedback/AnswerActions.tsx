import { useMutation, useQuery } from "@tanstack/react-query";
import { BookmarkPlus, ThumbsDown, ThumbsUp } from "lucide-react";
import { lazy } from "react";

import { api, body } from "@/api/client";
import type { Message, Schemas } from "@/api/types";
import { t } from "@/i18n";
import { useMe } from "@/session/me";
import type { ReplyProps } from "@/shell/features";
import { openDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import { ofTask, REVIEWS } from "../api";

const FeedbackForm = lazy(() => import("./FeedbackForm"));
const SaveAnswer = lazy(() => import("./SaveAnswer"));

type Feedback = Schemas["Feedback"];

export default function AnswerActions({ question, answer }: ReplyProps) {
  if (!answer) return null;
  const save = () =>
    openDialog(t("Save to a collection"), <SaveAnswer question={question} answer={answer} />, "lg");
  return (
    <>
      <Thumbs answer={answer} />
      {answer.status === "completed" && (
        <IconButton icon={BookmarkPlus} label={t("Save to a collection")} onClick={save} />
      )}
    </>
  );
}

function Thumbs({ answer }: { answer: Message }) {
  const task = ofTask(answer.task_id);
  const isAuthor = useMe().id === answer.author_id;
  const queryKey = ["feedback", answer.task_id, answer.created_at];
  const refreshes = [queryKey, REVIEWS, ["assessments", answer.task_id]];
  const { data: given } = useQuery({
    queryKey,
    queryFn: () => body(api.GET("/api/tasks/{task_id}/feedback", task)),
    staleTime: Infinity,
  });
  const explain = (feedback: Feedback) =>
    openDialog(
      feedback.rating === "up" ? t("What was good?") : t("What went wrong?"),
      <FeedbackForm {...{ feedback, isAuthor, refreshes }} taskId={answer.task_id} />,
    );
  // The thumb counts at once, whether or not the form is filled in.
  const rating = useMutation({
    mutationFn: (rating: Feedback["rating"]) => {
      const kept = { text: given?.text, shared: given?.shared };
      return body(api.PUT("/api/tasks/{task_id}/feedback", { ...task, body: { rating, ...kept } }));
    },
    onSuccess: explain,
    meta: { refreshes },
  });
  return (["up", "down"] as const).map((thumb) => (
    <IconButton
      key={thumb}
      icon={thumb === "up" ? ThumbsUp : ThumbsDown}
      label={thumb === "up" ? t("Good answer") : t("Bad answer")}
      aria-pressed={given?.rating === thumb}
      {...(given?.rating === thumb && { variant: "light", color: "well" })}
      onClick={() => (given?.rating === thumb ? explain(given) : rating.mutate(thumb))}
    />
  ));
}
