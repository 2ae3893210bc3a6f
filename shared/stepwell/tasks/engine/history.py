"""The turns before this one, as the model will see them."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

from stepwell.models.messages import AssistantMessage, Message, UserMessage
from stepwell.services.table import Table
from stepwell.tasks.conversation import (
    Conversation,
    Pictures,
    Prelude,
    Question,
    Summary,
    partition,
)
from stepwell.tasks.steps import Checkpoint, Step
from stepwell.tasks.transcript import Transcript

RECENT_TURNS = 4
UNANSWERED = "(This turn ended before it was answered.)"


@dataclass(frozen=True)
class PastTurn:
    position: int
    messages: list[Message]
    """Opens with the question and closes with the answer."""


@dataclass
class History:
    question: UserMessage
    summary: str = ""
    turns: list[PastTurn] = field(default_factory=list)
    """Those that the summary doesn't cover."""
    summarised: int = 0
    """The last position that the summary covered when it was loaded."""
    instructions: str = ""
    """Of the client that began the conversation."""

    @property
    def recent(self) -> list[Message]:
        return [turn.messages[end] for turn in self.turns[-RECENT_TURNS:] for end in (0, -1)]

    @property
    def call_ids(self) -> set[str]:
        replies = (m for t in self.turns for m in t.messages if isinstance(m, AssistantMessage))
        return {call.id for reply in replies for call in reply.calls}


async def load_history(table: Table, conversation: Conversation, position: int) -> History:
    history = await _own_history(table, conversation, position)
    if conversation.has_prelude and (
        prelude := await table.get(Prelude, Prelude.at(conversation.id))
    ):
        turns = [PastTurn(n, [t.question, t.answer]) for n, t in enumerate(prelude.turns, 1)]
        history.turns[:0] = turns[history.summarised :]
        history.instructions = prelude.instructions
    return history


async def _own_history(table: Table, conversation: Conversation, position: int) -> History:
    here = partition(conversation.id)
    if position == 1:
        (question,) = await _asked(table, await table.all(Question, here, "question#00000001"))
        return History(question)

    summary = await _latest_summary(table, conversation, position)
    through = summary.through if summary else 0
    questions, checkpoints = await asyncio.gather(
        table.all(Question, here, "question#", after=Question.at(conversation.id, through).sort),
        table.all(Checkpoint, here, "step#", after=Checkpoint.prefix(through + 1)),
    )
    steps: dict[int, list[Step]] = defaultdict(list)
    for checkpoint in checkpoints:
        steps[checkpoint.position].append(checkpoint.step)

    earlier = [q for q in questions if q.position < position and conversation.shows(q.position)]
    current = [q for q in questions if q.position == position]
    *asked, question = await _asked(table, earlier + current)
    turns = [
        PastTurn(q.position, [message, *_settled(Transcript(steps[q.position]))])
        for q, message in zip(earlier, asked, strict=True)
    ]
    return History(question, summary.text if summary else "", turns, summarised=through)


async def _latest_summary(table: Table, conversation: Conversation, before: int) -> Summary | None:
    cursor = None
    while True:
        page = await table.page(
            Summary, partition(conversation.id), "summary#", cursor=cursor, limit=2, reverse=True
        )
        for summary in page.items:
            if summary.through < before and conversation.shows(summary.through):
                return summary
        if not (cursor := page.next):
            return None


async def _asked(table: Table, questions: list[Question]) -> list[UserMessage]:
    keys = [Pictures.at(q.conversation_id, q.position) for q in questions if q.image_count]
    images = {p.position: p.images for p in (await table.get_many(Pictures, keys)).values()}
    return [UserMessage(content=q.content, images=images.get(q.position, ())) for q in questions]


def _settled(transcript: Transcript) -> list[Message]:
    """A turn's messages, closed with an answer even if it was stopped: roles must alternate."""
    if transcript.answered:
        return transcript.messages()
    return [*transcript.messages(), AssistantMessage(content=transcript.partial or UNANSWERED)]
