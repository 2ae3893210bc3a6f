"""Importing an expert from its folder, and exporting it as one."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from stepwell.accounts.access import Access
from stepwell.accounts.users import User
from stepwell.errors import Conflict
from stepwell.experts.authoring import Authoring
from stepwell.experts.composing import Composer
from stepwell.experts.definition import Definition, Outline
from stepwell.experts.folder import ExpertFolder
from stepwell.experts.packing.packs import digest_of
from stepwell.experts.records import Expert
from stepwell.experts.roster import Roster
from stepwell.experts.skills.library import SkillLibrary
from stepwell.experts.sources import Sources
from stepwell.knowledge.library.intake import Incoming
from stepwell.knowledge.library.library import Library

AddCatalog = Callable[[User, str, str, bytes], Awaitable[str]]
"""Imports a table for this user, with this name, file name and content. Returns its id."""

DOCUMENTS = "documents"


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
        add_catalog: AddCatalog,
    ) -> None:
        self._roster = roster
        self._authoring = authoring
        self._composer = composer
        self._sources = sources
        self._skills = skills
        self._library = library
        self._add_catalog = add_catalog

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

        async def define(expert: Expert, _: Definition | None = None) -> Definition:
            composed = await self._composer.compose(user, expert.id, outline, None, folder.skills)
            definition = await self._composer.with_files(expert.id, composed, folder.files)
            # Last, so that a folder that is refused leaves no collection behind.
            catalogs = await self._catalogs(user, expert, folder)
            collections = await self._collection(user, expert, folder)
            bundled = {
                "collections": tuple(dict.fromkeys((*collections, *outline.collections))),
                "catalogs": tuple(dict.fromkeys((*catalogs, *outline.catalogs))),
            }
            return definition.model_copy(update=bundled)

        if known:
            expert = await self._authoring.revise(user, known.id, define, publish=True)
        else:
            expert = await self._authoring.create(user, define, publish=True)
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

    async def _collection(self, user: User, expert: Expert, folder: ExpertFolder) -> list[str]:
        if not folder.documents:
            return []
        collections, name = self._library.collections, f"{folder.outline.name} documents"
        collection = await collections.load(expert.imported.get(DOCUMENTS, ""))
        collection = collection or await collections.create(user, name)
        files = [Incoming.of(path, content) for path, content in folder.documents.items()]
        await self._library.intake.add(collection, user.id, files)
        expert.imported[DOCUMENTS] = collection.id
        return [collection.id]

    async def _catalogs(self, user: User, expert: Expert, folder: ExpertFolder) -> list[str]:
        """A table that an earlier import brought, and that is still there, isn't added again."""
        earlier = tuple(made for key, made in expert.imported.items() if key != DOCUMENTS)
        named = folder.outline.model_copy(update={"collections": (), "catalogs": earlier})
        still_there, ids = (await self._readable(user, named)).catalogs, list[str]()
        for path, content in folder.catalogs.items():
            key, file = digest_of({path: content}), PurePosixPath(path)
            if expert.imported.get(key) not in still_there:
                expert.imported[key] = await self._add_catalog(user, file.stem, file.name, content)
            ids.append(expert.imported[key])
        return ids
