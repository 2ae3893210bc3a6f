"""Turns what a person wrote into a definition: checks its names, and copies in its skills."""

from collections.abc import Collection, Sequence

from stepwell.accounts.access import Access
from stepwell.accounts.users import User
from stepwell.errors import Invalid, NotFound, TooLarge
from stepwell.experts.definition import (
    MAX_STARTER_FILES,
    BroughtSkill,
    Definition,
    Outline,
    Traits,
    listed,
)
from stepwell.experts.packing.packs import Packs, digest_of
from stepwell.experts.packing.zips import MAX_ZIP_BYTES, Files, gathered
from stepwell.experts.records import packs_place
from stepwell.experts.skills.format import SkillFolder
from stepwell.experts.skills.library import SkillLibrary, by_name
from stepwell.experts.skills.records import Skill
from stepwell.experts.sources import Sources
from stepwell.tasks.spec import Attachments

CONNECTOR_PREFIX = "mcp__"
"""A connector's tools come and go with its server, so their names aren't checked."""


class Composer:
    def __init__(
        self, packs: Packs, skills: SkillLibrary, sources: Sources, tools: Collection[str]
    ) -> None:
        self._packs = packs
        self._skills = skills
        self._sources = sources
        self._tools = tools

    async def compose(
        self,
        user: User,
        expert_id: str,
        outline: Outline,
        before: Definition | None = None,
        own_skills: Sequence[SkillFolder] = (),
    ) -> Definition:
        """Starter files stay as they were `before`. Skills from the library are copied afresh."""
        self._check_tools(outline)
        await self._sources.require(Access(owner=user.id), _added(outline, before))
        held = {skill.name: skill for skill in before.skills} if before else {}
        own = {folder.name: await self._copy(expert_id, folder, None) for folder in own_skills}
        named = [name for name in dict.fromkeys(outline.skills) if name not in own]
        visible = await self._skills.visible(user) if named else []
        copies = [await self._bring(user, expert_id, n, held.get(n), visible) for n in named]
        starter = {"files": before.files, "files_pack": before.files_pack} if before else {}
        skills = {"skills": (*own.values(), *copies)}
        return _within_limit(Definition.model_validate(dict(outline) | starter | skills))

    async def files_of(self, definition: Definition) -> Files:
        return await self._packs.open(definition.files_pack) if definition.files_pack else {}

    async def with_files(self, expert_id: str, definition: Definition, files: Files) -> Definition:
        if len(files) > MAX_STARTER_FILES:
            raise TooLarge(f"An expert can have {MAX_STARTER_FILES} starter files.")
        files = gathered(files.items())
        pack = await self._packs.put(packs_place(expert_id), files) if files else None
        return _within_limit(
            definition.model_copy(update={"files": listed(files), "files_pack": pack})
        )

    async def outdated(self, user: User, definition: Definition) -> list[str]:
        """The names of the skills that have changed in the library since they were copied."""
        copies = {skill.source: skill for skill in definition.skills if skill.source}
        return [
            skill.name
            for skill in await self._skills.load_many(list(copies))
            if skill.access.right_of(user.id)
            and await self._digest(skill) != copies[skill.id].pack.digest
        ]

    async def _bring(
        self,
        user: User,
        expert_id: str,
        name: str,
        held: BroughtSkill | None,
        visible: Sequence[Skill],
    ) -> BroughtSkill:
        if held:
            # The owner's own skill of that name may take its place, but never a stranger's.
            sources = (held.source, f"{user.id}.{name}") if held.source else ()
            skill = next((each for each in visible if each.id in sources), None)
            if skill is None or await self._digest(skill) == held.pack.digest:
                return held
        elif (skill := by_name(visible).get(name)) is None:
            raise NotFound(f"skill as {name}")
        return await self._copy(expert_id, await self._skills.open(skill.edition), skill.id)

    async def _copy(self, expert_id: str, folder: SkillFolder, source: str | None) -> BroughtSkill:
        pack = await self._packs.put(packs_place(expert_id), folder.files)
        return BroughtSkill(
            name=folder.name, description=folder.description, pack=pack, source=source
        )

    async def _digest(self, skill: Skill) -> str:
        pack = skill.edition.pack
        return pack.digest if pack else digest_of((await self._skills.open(skill.edition)).files)

    def _check_tools(self, traits: Traits) -> None:
        for field, names in (("tools", traits.tools or ()), ("permissions", traits.permissions)):
            for name in names:
                if name not in self._tools and not name.startswith(CONNECTOR_PREFIX):
                    known = ", ".join(sorted(self._tools))
                    raise Invalid(f"{field}: No tool is called {name}. There are: {known}.")


def _added(traits: Traits, before: Traits | None) -> Attachments:
    """Only these are checked, so that a collection that has gone since can't block an edit."""
    had = before.sources if before else ()
    return Attachments(
        collections=tuple(each for each in traits.collections if each not in had),
        catalogs=tuple(each for each in traits.catalogs if each not in had),
    )


def _within_limit(definition: Definition) -> Definition:
    if definition.size > MAX_ZIP_BYTES:
        raise TooLarge(
            f"An expert's skills and starter files can take {MAX_ZIP_BYTES // 10**6} MB, zipped. "
            "Put large files in a collection."
        )
    return definition
