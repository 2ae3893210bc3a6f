"""Which skills a user has switched on, at the cost of one read for a turn."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from stepwell.experts.skills.builtin import builtin_skills
from stepwell.experts.skills.library import SkillLibrary
from stepwell.experts.skills.records import BUILTIN, Skill, changes
from stepwell.services.table import Table

USERS_KEPT = 64


def is_on(skill: Skill, user_id: str, switches: Mapping[str, bool]) -> bool:
    """Another person's skill starts off, so that nobody can write into someone else's prompt."""
    return switches.get(skill.id, skill.access.owner in (user_id, BUILTIN))


class _Partition(NamedTuple):
    changes: int
    own: list[Skill]
    switches: dict[str, bool]


class Choices:
    def __init__(self, table: Table, library: SkillLibrary) -> None:
        self._table = table
        self._library = library
        self._kept: OrderedDict[str, _Partition] = OrderedDict()

    async def switched_on(self, user_id: str) -> list[Skill]:
        """Check their access before use: a share may have ended since it was switched on."""
        _, own, switches = await self._partition(user_id)
        theirs = [
            skill_id
            for skill_id, on in switches.items()
            if on and not skill_id.startswith((f"{user_id}.", f"{BUILTIN}."))
        ]
        skills = [*own, *builtin_skills().values(), *await self._library.load_many(theirs)]
        return [skill for skill in skills if is_on(skill, user_id, switches)]

    async def _partition(self, user_id: str) -> _Partition:
        if not (count := await self._table.tally(changes(user_id))):
            return _Partition(0, [], {})
        kept = self._kept.pop(user_id, None)
        if kept is None or kept.changes != count:
            own, switches = await asyncio.gather(
                self._library.owned_by(user_id), self._library.switches(user_id)
            )
            kept = _Partition(count, own, switches)
        self._kept[user_id] = kept
        if len(self._kept) > USERS_KEPT:
            self._kept.popitem(last=False)
        return kept
