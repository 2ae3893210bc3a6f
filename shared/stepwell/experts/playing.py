"""What a running task has from its expert: the persona, and the skills that it may call."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from stepwell.experts.casting import expert_of
from stepwell.experts.roster import Roster
from stepwell.experts.skills.calling import LOAD_SKILL, LoadSkill, load_called
from stepwell.experts.skills.choices import Choices
from stepwell.experts.skills.index import index
from stepwell.experts.skills.library import by_name
from stepwell.experts.skills.loading import Loader
from stepwell.experts.skills.records import Edition, Skill
from stepwell.tasks.once import OncePerTask
from stepwell.tasks.registry import Registry
from stepwell.tasks.tools import AnyTool
from stepwell.tasks.turn import Turn


class Part(NamedTuple):
    instructions: str
    skills: Mapping[str, Edition]


class Playing:
    def __init__(self, roster: Roster, choices: Choices, loader: Loader) -> None:
        self._roster = roster
        self._choices = choices
        self._loader = loader
        self._part = OncePerTask(self._read_part)
        self._tool = LoadSkill(self._listed, loader, on_offer=True)

    def register(self, registry: Registry) -> None:
        registry.sections += [("persona", self._persona), ("skills", self._index)]
        registry.preparers["skills"] = self._called
        # Whether a turn has skills takes a read, so the registry's copy is only there to be listed.
        registry.add_tools(LoadSkill(self._listed, self._loader, on_offer=False))
        registry.tool_sources.append(self._tools)

    async def _persona(self, turn: Turn, _: int) -> str:
        return (await self._part(turn)).instructions

    async def _index(self, turn: Turn, tokens: int) -> str:
        editions = (await self._listed(turn)).values()
        return index(tuple((each.name, each.description) for each in editions), tokens)

    async def _tools(self, turn: Turn) -> list[AnyTool]:
        return [self._tool] if await self._listed(turn) else []

    async def _called(self, turn: Turn) -> str:
        return await load_called(self._callable, self._loader, turn)

    async def _listed(self, turn: Turn) -> Mapping[str, Edition]:
        """The skills that the model is told of, and may load by itself."""
        spec, part = turn.spec, await self._part(turn)
        chosen = spec.tools is None or LOAD_SKILL in spec.tools
        return part.skills if chosen and LOAD_SKILL not in turn.denied else {}

    async def _callable(self, turn: Turn) -> Mapping[str, Edition]:
        """A person may also call any skill of their library, with any expert."""
        visible = await self._loader.library.visible(turn.user)
        return {**_open_to(turn, visible), **(await self._part(turn)).skills}

    async def _read_part(self, turn: Turn) -> Part:
        if (number := turn.spec.expert_revision) is not None:
            expert = await expert_of(self._roster, turn.spec)
            definition = (await self._roster.revision(expert.id, number)).definition
            return Part(definition.instructions, {each.name: each for each in definition.skills})
        if turn.profile.small:
            return Part("", {})  # It would take longer to read the list than to answer.
        return Part("", _open_to(turn, await self._choices.switched_on(turn.user.id)))


def _open_to(turn: Turn, skills: Iterable[Skill]) -> dict[str, Edition]:
    """All who read the conversation would see a skill's text, so all must have the right to."""
    shown = by_name(skill for skill in skills if skill.access.admits(turn.audience))
    return {name: skill.edition for name, skill in shown.items()}
