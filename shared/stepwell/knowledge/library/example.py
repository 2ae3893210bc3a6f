"""The example collection, so that there is something to ask at once."""

import asyncio
from pathlib import Path

from stepwell.accounts.access import Access
from stepwell.accounts.users import User
from stepwell.knowledge.library.intake import Incoming
from stepwell.knowledge.library.library import Library
from stepwell.knowledge.library.records import Collection
from stepwell.services.records import Value
from stepwell.services.writes import Put


class _About(Value):
    name: str
    description: str
    questions: tuple[str, ...]


async def install_example(library: Library, user: User, folder: Path) -> Collection:
    """Gives the user a copy of their own. Asking again restores its documents in that copy."""
    about, files = await asyncio.to_thread(_read, folder)
    owned = await library.collections.owned_by(user)
    collection = next((each for each in owned if each.example), None)
    if collection is None:
        collection = Collection(access=Access(owner=user.id), example=True, **about.model_dump())
        await library.table.write(Put(collection))
    await library.intake.add(collection, user.id, files)
    return collection


def _read(folder: Path) -> tuple[_About, list[Incoming]]:
    about = _About.model_validate_json((folder / "collection.json").read_bytes())
    paths = sorted((folder / "documents").glob("[!.]*"))
    return about, [Incoming.of(path.name, path.read_bytes()) for path in paths]
