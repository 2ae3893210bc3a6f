"""What a sandbox's tree is filled from. Each source owns the paths under one prefix."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from stepwell.workspace.files.folder import Folder
from stepwell.workspace.files.paths import PROJECT, SKILLS, normal, parents
from stepwell.workspace.sandbox.supplies import Bundle

FOLDER = "folder"
"""The label of every folder."""


class Wanted(NamedTuple):
    label: str
    load: Callable[[], Awaitable[bytes]] | None = None
    size: int = 0


def prefix_of(path: str) -> str:
    first, *rest = path.split("/", 2)
    if first == SKILLS:
        return "/".join([first, *rest[:1], ""])
    return f"{PROJECT}/" if first == PROJECT else ""


@dataclass
class FolderSource:
    folder: Folder
    changes: int

    @property
    def stamp(self) -> str:
        return f"{self.folder.id} {self.changes}"

    async def contents(self) -> dict[str, Wanted]:
        return {
            entry.path: Wanted(entry.tag, partial(self.folder.bytes_of, entry.content), entry.size)
            if entry.content
            else Wanted(FOLDER)
            for entry in await self.folder.entries()
        }


@dataclass
class BundleSource:
    bundle: Bundle

    @property
    def stamp(self) -> str:
        return self.bundle.stamp

    async def contents(self) -> dict[str, Wanted]:
        files = {normal(path): data for path, data in (await self.bundle.load()).items()}

        async def load(path: str) -> bytes:
            return files[path]

        folders = {parent: Wanted(FOLDER) for path in files for parent in parents(path)}
        return folders | {path: Wanted(self.stamp, partial(load, path)) for path in files}
