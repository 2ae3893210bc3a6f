"""The `remember` tool, which lets no text from a document or tool into memory unseen."""

import asyncio
import re

from pydantic import BaseModel

from stepwell.knowledge.index.terms import telling_terms, terms
from stepwell.memory.facts import Facts
from stepwell.memory.recall import Recall
from stepwell.memory.records import Fact, FactText, Suggestion
from stepwell.services.records import derived_id
from stepwell.services.table import Table
from stepwell.tasks.conversation import Question, partition
from stepwell.tasks.steps import Checkpoint
from stepwell.tasks.tools import Call, Tool, ToolError
from stepwell.tasks.transcript import Transcript
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

_ASKS_FOR_IT = re.compile(r"remember|don.t forget|记住|记得", re.IGNORECASE)


class Note(BaseModel):
    text: FactText


class Remember(Tool[Note]):
    """Keep one lasting fact or preference about the user for later conversations.

    Write one short sentence, in the user's own words.
    """

    name = "remember"
    arguments = Note
    repeatable = True
    for_small_models = True

    def __init__(self, table: Table, facts: Facts, recall: Recall) -> None:
        self._table = table
        self._facts = facts
        self._recall = recall

    def offered(self, turn: Turn) -> bool:
        # A small model would call it for any remark, and is slow to read its schema.
        wanted = not turn.profile.small or bool(_ASKS_FOR_IT.search(turn.question.content))
        return wanted and turn.spec.origin == "chat" and turn.audience.is_only(turn.user.id)

    async def run(self, call: Call, args: Note) -> str:
        turn = call.turn
        if not await self._recall.allowed(turn):
            raise ToolError("The user has switched memory off, so nothing was remembered.")
        fact = Fact(
            user_id=turn.user.id,
            text=args.text,
            conversation_id=turn.conversation_id,
            task_id=turn.task_id,
        )
        if await self._comes_from_the_user(turn, args.text):
            await self._facts.add(fact)
            return prompt(__package__, "remembered")
        suggestion_id = f"{turn.task_id}-{derived_id(args.text)[:8]}"
        await self._facts.suggest(Suggestion.model_validate(dict(fact) | {"id": suggestion_id}))
        return prompt(__package__, "suggested")

    async def _comes_from_the_user(self, turn: Turn, text: str) -> bool:
        """True if the model has read nothing else here, or the text is in the user's own words."""
        here = partition(turn.conversation_id)
        questions, checkpoints = await asyncio.gather(
            self._table.all(Question, here, "question#"), self._table.all(Checkpoint, here, "step#")
        )
        steps = [checkpoint.step for checkpoint in checkpoints]
        read_more = (
            turn.spec.attachments.pins
            or any(checkpoint.sources for checkpoint in checkpoints)
            or any(step.kind == "prepared" and step.text for step in steps)
            or any(q.image_count or q.author_id != turn.user.id for q in questions)
            or self._read_tool_output(Transcript(steps))
        )
        return not read_more or in_own_words(text, turn.question.content)

    def _read_tool_output(self, transcript: Transcript) -> bool:
        return any(c.name != self.name and c.id in transcript.results for c in transcript.calls)


def in_own_words(text: str, message: str) -> bool:
    """Whether a fact has no word that the message lacks, beyond those that make it a sentence."""
    telling = set(telling_terms(text)) - set(terms(prompt(__package__, "framing_words")))
    return bool(telling) and telling <= set(terms(message))
