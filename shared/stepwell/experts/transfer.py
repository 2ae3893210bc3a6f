"""Importing an expert from its folder, and exporting it as one."""

import asyncio
from typing import NamedTuple

from stepwell.accounts.access import Access
from stepwell.accounts.users import User
from stepwell.catalog.library.library import Library as CatalogLibrary
from stepwell.errors import Conflict, Invalid, NotFound
from stepwell.experts.authoring import Authoring
from stepwell.experts.bundled import Bundled
from stepwell.experts.composing import Composer
from stepwell.experts.definition import Definition, Outline
from stepwell.experts.folder import ExpertFolder
from stepwell.experts.records import Expert
from stepwell.experts.roster import Roster
from stepwell.experts.skills.library import SkillLibrary
from stepwell.experts.sources import Sources
from stepwell.knowledge.library.library import Library


class Imported(NamedTuple):
    expert: Expert
    left_out: int
    """How many of the collections and catalogs that it names the user can't read here."""


class Transfer:
    def __init__(
        self,
        *,
        roster: Roster,
        authoring: Authoring,
        composer: Composer,
        sources: Sources,
        skills: SkillLibrary,
        library: Library,
        catalogs: CatalogLibrary,
    ) -> None:
        self._roster = roster
        self._authoring = authoring
        self._composer = composer
        self._sources = sources
        self._skills = skills
        self._library = library
        self._catalogs = catalogs

    async def take_in(self, user: User, folder: ExpertFolder, *, replace: bool) -> Imported:
        """With `replace`, it becomes the next revision of the user's expert of that name."""
        known = await self._roster.owned(user, folder.outline.name)
        if known and not replace:
            raise Conflict(
                f"You already have an expert called {known.name}. "
                "Rename the new one, or choose to replace the old."
            )
        outline = await self._readable(user, folder.outline)
        left_out = len(folder.outline.sources) - len(outline.sources)
        bundled = Bundled(self._library, self._catalogs, user, folder)

        async def define(expert: Expert, _: Definition | None = None) -> Definition:
            composed = await self._composer.compose(user, expert.id, outline, None, folder.skills)
            definition = await self._composer.with_files(expert.id, composed, folder.files)
            # Last, since documents that join an earlier import's collection aren't taken back.
            catalogs = await bundled.catalogs(expert)
            collections = await bundled.collections(expert)
            sources = {
                "collections": tuple(dict.fromkeys((*collections, *outline.collections))),
                "catalogs": tuple(dict.fromkeys((*catalogs, *outline.catalogs))),
            }
            return definition.model_copy(update=sources)

        try:
            if known:
                expert = await self._authoring.revise(user, known.id, define, publish=True)
            else:
                expert = await self._authoring.create(user, define, publish=True)
        except (Invalid, Conflict, NotFound):
            await bundled.take_back()
            raise
        return Imported(expert, left_out)

    async def give_out(self, user: User, name_or_id: str) -> ExpertFolder:
        """The newest revision. It names the collections that the user can read, and holds none."""
        expert = await self._roster.find(user, name_or_id)
        if expert.revision:
            definition = (await self._roster.revision(expert.id, expert.revision)).definition
        else:
            definition = await self._roster.latest(expert, user)
        outline = definition.outline.model_copy(update={"skills": ()})
        return ExpertFolder(
            outline=await self._readable(user, outline),
            skills=await asyncio.gather(*map(self._skills.open, definition.skills)),
            files=await self._composer.files_of(definition),
        )

    async def _readable(self, user: User, outline: Outline) -> Outline:
        return await self._sources.narrowed(Access(owner=user.id), outline)
