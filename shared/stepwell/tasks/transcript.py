"""What a turn's steps add up to. Pure: the same steps always lead to the same next move."""

from collections.abc import Iterable

from stepwell.models.messages import AssistantMessage, Message, ToolCall, ToolMessage
from stepwell.tasks.events import Exhibit
from stepwell.tasks.steps import CallBegun, CallEnded, Interrupted, Prepared, Replied, Step
from stepwell.tasks.task import Move, Task

OUTCOME_UNKNOWN = (
    "Outcome unknown: this call was interrupted, and may or may not have taken effect. "
    "Check before you try anything like it again, and tell the user."
)
NOT_RUN = "Not run: the turn was stopped first."


class Transcript:
    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.length = 0
        self.prepared: dict[str, Prepared] = {}
        self.exhibits: list[Exhibit] = []
        self.replies: list[AssistantMessage] = []
        self.results: dict[str, ToolMessage] = {}
        self.begun: set[str] = set()
        self.partial = ""
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.length += 1
        match step:
            case Prepared():
                self.prepared[step.name] = step
            case Replied():
                self.replies.append(step.message)
                self.partial = ""
            case Interrupted():
                self.partial = step.text
            case CallBegun():
                self.begun.add(step.call_id)
            case CallEnded():
                self.results[step.result.call_id] = step.result
                self.exhibits += step.exhibits

    @property
    def briefings(self) -> dict[str, str]:
        return {name: step.text for name, step in self.prepared.items() if step.text}

    @property
    def next_round(self) -> int:
        return len(self.replies) + 1

    @property
    def calls(self) -> list[ToolCall]:
        return [call for reply in self.replies for call in reply.calls]

    @property
    def pending(self) -> list[ToolCall]:
        latest = self.replies[-1].calls if self.replies else ()
        return [call for call in latest if call.id not in self.results]

    @property
    def answered(self) -> bool:
        return bool(self.replies) and not self.replies[-1].calls

    @property
    def text(self) -> str:
        """The text of the last round, whole or not."""
        return self.partial or (self.replies[-1].content if self.replies else "")

    def messages(self) -> list[Message]:
        """Each reply and its results. Providers refuse a call with no result, so all get one."""
        messages: list[Message] = []
        for reply in self.replies:
            messages += [reply, *(self._result_of(call) for call in reply.calls)]
        return messages

    def _result_of(self, call: ToolCall) -> ToolMessage:
        excuse = OUTCOME_UNKNOWN if call.id in self.begun else NOT_RUN
        return self.results.get(call.id) or ToolMessage(call_id=call.id, content=excuse, ok=False)


def next_move(task: Task, transcript: Transcript) -> Move:
    if transcript.answered or task.stop_requested or task.error:
        return "finish"
    if not (pending := transcript.pending):
        return "think"
    asked = [task.approvals[call.id] for call in pending if call.id in task.approvals]
    all_unanswered = asked and all(approval.approved is None for approval in asked)
    return "finish" if all_unanswered else "act"
