"""All that is remembered about one user, to export or to clear in one go."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from stepwell.accounts.users import User
from stepwell.errors import NotFound
from stepwell.memory.facts import Facts
from stepwell.memory.parts import Part
from stepwell.memory.records import Fact, Suggestion
from stepwell.memory.summaries import ConversationSummary, Summaries
from stepwell.services.records import Value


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


@dataclass(frozen=True)
class Dossier:
    facts: Facts
    summaries: Summaries
    parts: Mapping[str, Part]

    async def export(self, user: User) -> Everything:
        return Everything(
            facts=[FactView.of(fact) for fact in (await self.facts.load(user.id)).facts],
            suggestions=[FactView.of(each) async for each in self.facts.each_suggestion(user.id)],
            summaries=await self.summaries.all(user),
            parts=await self.lines(user),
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
