"""What the documents and tables in an expert's folder become: a collection, and catalogs."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from stepwell.accounts.users import User
from stepwell.catalog.library.library import Library as CatalogLibrary
from stepwell.errors import Invalid
from stepwell.experts.folder import ExpertFolder
from stepwell.experts.packing.packs import digest_of
from stepwell.experts.records import Expert
from stepwell.knowledge.library.intake import Incoming
from stepwell.knowledge.library.library import Library

DOCUMENTS = "documents"


@dataclass(frozen=True)
class Bundled:
    """For one import. What an earlier import or an earlier try made is used again."""

    knowledge: Library
    tables: CatalogLibrary
    user: User
    folder: ExpertFolder
    made: dict[str, str] = field(default_factory=dict)
    """What this import has made, keyed as in `Expert.imported`."""

    async def collections(self, expert: Expert) -> list[str]:
        if not self.folder.documents:
            return []
        collections, name = self.knowledge.collections, f"{self.folder.outline.name} documents"
        collection = await collections.load(self._known(expert, DOCUMENTS))
        if collection is None:
            collection = await collections.create(self.user, name)
            self.made[DOCUMENTS] = collection.id
        files = [Incoming.of(path, content) for path, content in self.folder.documents.items()]
        await self.knowledge.intake.add(collection, self.user.id, files)
        expert.imported[DOCUMENTS] = collection.id
        return [collection.id]

    async def catalogs(self, expert: Expert) -> list[str]:
        ids = []
        for path, content in self.folder.catalogs.items():
            key = digest_of({path: content})
            if await self.tables.catalogs.load(self._known(expert, key)) is None:
                self.made[key] = await self._install(PurePosixPath(path), content)
            expert.imported[key] = self._known(expert, key)
            ids.append(expert.imported[key])
        return ids

    async def take_back(self) -> None:
        for key, made in self.made.items():
            holder = self.knowledge.collections if key == DOCUMENTS else self.tables.catalogs
            await holder.delete(self.user, made)

    def _known(self, expert: Expert, key: str) -> str:
        return self.made.get(key) or expert.imported.get(key, "")

    async def _install(self, file: PurePosixPath, content: bytes) -> str:
        try:
            return await self.tables.intake.install(self.user, file.stem, file.name, content)
        except Invalid as error:
            raise Invalid(f"catalogs/{file}: {error}") from None
