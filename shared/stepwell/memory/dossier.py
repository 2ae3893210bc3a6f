"""All that is remembered about one user, to export or to clear in one go."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from stepwell.accounts.users import User
from stepwell.errors import NotFound
from stepwell.memory.facts import Facts
from stepwell.memory.parts import Part
from stepwell.memory.records import Fact, Suggestion
from stepwell.memory.summaries import ConversationSummary, Summaries
from stepwell.services.records import Value, now


class FactView(Value):
    id: str
    text: str
    pinned: bool = False
    conversation_id: str | None
    task_id: str | None
    created_at: datetime

    @classmethod
    def of(cls, fact: Fact | Suggestion) -> Self:
        return cls.model_validate(dict(fact))


class PartLine(Value):
    part: str
    id: str
    text: str


class Everything(Value):
    facts: list[FactView]
    suggestions: list[FactView]
    summaries: list[ConversationSummary]
    parts: list[PartLine]


class Learned(Value):
    facts: list[FactView]
    suggestions: list[FactView]
    as_of: datetime


@dataclass(frozen=True)
class Dossier:
    facts: Facts
    summaries: Summaries
    parts: Mapping[str, Part]

    async def export(self, user: User) -> Everything:
        learned = await self.learned(user)
        return Everything(
            facts=learned.facts,
            suggestions=learned.suggestions,
            summaries=await self.summaries.all(user),
            parts=await self.lines(user),
        )

    async def learned(self, user: User, conversation_id: str | None = None) -> Learned:
        """The facts and suggestions that came from one conversation, or all of them."""

        def views(found: Iterable[Fact | Suggestion]) -> list[FactView]:
            return [FactView.of(f) for f in found if conversation_id in (None, f.conversation_id)]

        return Learned(
            as_of=now(),
            facts=views((await self.facts.load(user.id)).facts),
            suggestions=views(await self.facts.all_suggestions(user.id)),
        )

    async def lines(self, user: User) -> list[PartLine]:
        return [
            PartLine(part=name, id=line_id, text=text)
            for name, part in self.parts.items()
            for line_id, text in (await part.lines(user.id)).items()
        ]

    async def forget_line(self, user: User, name: str, line_id: str) -> None:
        if name not in self.parts or line_id not in await self.parts[name].lines(user.id):
            raise NotFound("memory")
        await self.parts[name].forget(user.id, line_id)

    async def clear(self, user: User) -> None:
        await self.facts.clear(user.id)
        await self.summaries.clear(user)
        for part in self.parts.values():
            await part.clear(user.id)
