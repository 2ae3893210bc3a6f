"""Keeps a sandbox's files in step with the stored ones, around one command.

The sandbox itself remembers which stored version each of its files is, and the count of changes
that each folder had. So nothing is recorded about a sandbox that may vanish, and a command with
nothing to bring costs one read, however many files there are.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from stepwell.errors import Conflict, Invalid
from stepwell.services.records import new_id
from stepwell.workspace.files.folder import ENTRIES_PER_STEP, Changed, Draft, Folder
from stepwell.workspace.files.folders import Mounts
from stepwell.workspace.files.paths import SKILLS, normal
from stepwell.workspace.files.records import ABSENT, SANDBOX, check_size
from stepwell.workspace.sandbox.sandbox import Found, Mark, Sandbox, Upload
from stepwell.workspace.sandbox.sources import (
    FOLDER,
    BundleSource,
    FolderSource,
    Wanted,
    prefix_of,
)
from stepwell.workspace.sandbox.supplies import Bundle

MAX_SAVED = 2000
LOADED_AT_ONCE = 16
LARGE_BYTES = 2_000_000
NAMED = 10

UNSTORED = ""
"""The label of something that exists only in the sandbox, and may stay there."""
STALE = "stale"
"""The label of something that must give way to what is stored."""


class Sync:
    def __init__(self, sandbox: Sandbox, mounts: Mounts, bundles: Sequence[Bundle]) -> None:
        self._sandbox = sandbox
        self._folders = {p: FolderSource(folder, 0) for p, folder in mounts.by_prefix.items()}
        self._sources: dict[str, FolderSource | BundleSource] = {
            **self._folders,
            **{f"{SKILLS}/{bundle.name}/": BundleSource(bundle) for bundle in bundles},
        }
        self._marks: dict[str, Mark] = {}
        self._astray: set[str] = set()
        """The prefixes under which the sandbox now differs from what is stored."""
        self._remarks: dict[str, list[str]] = {}
        self.saved: list[str] = []

    @property
    def notes(self) -> list[str]:
        return [f"{remark}: {some_of(paths)}." for remark, paths in self._remarks.items()]

    async def bring(self) -> None:
        """Gives the sandbox the stored files that it lacks, and takes away the deleted ones."""
        for source in self._folders.values():
            source.changes = await source.folder.changes()
        survey, memo = await self._sandbox.walk(changed_only=True), self._memo()
        due = {
            prefix for prefix in survey.memo | memo if survey.memo.get(prefix) != memo.get(prefix)
        }
        due |= {prefix_of(found.path) for found in survey.found if found.kind == "missing"}
        if not due:
            return
        wanted: dict[str, Wanted] = {}
        for prefix in due & self._sources.keys():
            wanted |= {prefix[:-1]: Wanted(FOLDER)} if prefix else {}
            wanted |= {prefix + p: w for p, w in (await self._sources[prefix].contents()).items()}
        there = [f for f in (await self._sandbox.walk()).found if prefix_of(f.path) in due]
        ours = [found.path for found in there if found.label or found.kind == "missing"]
        await self._sandbox.remove([path for path in ours if path not in wanted])
        held = {found.path: found.label for found in there if found.kind != "missing"}
        lacking = {path: want for path, want in wanted.items() if held.get(path) != want.label}
        for path, fault in (await self._sandbox.upload(_loaded(lacking))).items():
            self._remark(f"Not copied into the sandbox ({fault})", path)
        await self._sandbox.settle({}, memo)

    async def save(self) -> None:
        """Stores what has changed in the sandbox. It deletes nothing, and overwrites no edit."""
        found = sorted((await self._sandbox.walk(changed_only=True)).found, key=lambda f: f.path)
        if not found:
            return
        before = {prefix: source.folder.changes_made for prefix, source in self._folders.items()}
        worthy = [each for each in found if self._is_worth_saving(each)]
        for late in worthy[MAX_SAVED:]:
            self._remark(f"Not saved yet, as one command saves {MAX_SAVED:,} at most", late.path)
        worthy = worthy[:MAX_SAVED]
        for each in worthy:
            if each.kind == "folder":
                await self._store_folder(each)
        for prefix in self._folders:
            files = [f for f in worthy if f.kind == "file" and prefix_of(f.path) == prefix]
            await self._store_files(prefix, {each.path: each for each in files})
        # If nobody else has written meanwhile, the next command finds exactly this count.
        for prefix, source in self._folders.items():
            source.changes += source.folder.changes_made - before[prefix]
        await self._sandbox.settle(self._marks, self._memo())

    def _is_worth_saving(self, found: Found) -> bool:
        prefix = prefix_of(found.path)
        if found.kind == "missing":
            if prefix in self._folders and found.label not in (UNSTORED, STALE, FOLDER):
                self._remark(
                    "Deleted in the sandbox only, and back for the next command", found.path
                )
            return False
        if prefix not in self._folders and prefix.startswith(SKILLS):
            self._set_aside(found, STALE)
            return False
        try:
            self._check(found, prefix)
        except Invalid as error:
            self._set_aside(found, UNSTORED, str(error))
            return False
        return True

    def _check(self, found: Found, prefix: str) -> None:
        if found.kind == "other":
            raise Invalid("Only plain files with readable names are kept, not links.")
        path = found.path.removeprefix(prefix) if prefix in self._folders else found.path
        if normal(path) != path:
            raise Invalid("The name must be in Unicode's composed form.")
        check_size(found.size)

    async def _store_folder(self, found: Found) -> None:
        prefix = prefix_of(found.path)
        try:
            await self._folders[prefix].folder.make_folder(found.path.removeprefix(prefix), SANDBOX)
            self._marks[found.path] = Mark(found.fingerprint, FOLDER)
        except Conflict as error:
            self._set_aside(found, UNSTORED, str(error))

    async def _store_files(self, prefix: str, files: Mapping[str, Found]) -> None:
        """Small files, as an unpacked archive gives, are stored many at a time."""
        batch: list[tuple[Found, bytes]] = []
        async for path, data, fingerprint in self._sandbox.download(list(files)):
            found = files[path].model_copy(update={"fingerprint": fingerprint})
            if data is None:
                self._remark("Not saved yet, as it was still being written", path)
            elif len(data) < LARGE_BYTES:
                batch.append((found, data))
            else:
                await self._store_file(prefix, found, data)
            if len(batch) == ENTRIES_PER_STEP:
                await self._store_batch(prefix, batch)
                batch = []
        await self._store_batch(prefix, batch)

    async def _store_batch(self, prefix: str, batch: Sequence[tuple[Found, bytes]]) -> None:
        drafts = [Draft(f.path.removeprefix(prefix), data, _origin(f)) for f, data in batch]
        written = await self._folders[prefix].folder.write_all(drafts, SANDBOX)
        for number, (found, data) in enumerate(batch):
            if written:
                self._stored(found, written[number].tag)
            else:
                await self._store_file(prefix, found, data)

    async def _store_file(self, prefix: str, found: Found, data: bytes) -> None:
        folder, path = self._folders[prefix].folder, found.path.removeprefix(prefix)
        try:
            self._stored(
                found, (await folder.write(path, data, SANDBOX, expect=_origin(found))).tag
            )
        except Changed:
            copy = prefix + await _save_beside(folder, path, data)
            self.saved.append(copy)
            self._remark("Changed by someone else meanwhile, so the sandbox's is saved as", copy)
            self._set_aside(found, STALE)
        except Conflict as error:
            self._set_aside(found, UNSTORED, str(error))

    def _stored(self, found: Found, tag: str) -> None:
        self._marks[found.path] = Mark(found.fingerprint, tag)
        if tag != found.label:
            self.saved.append(found.path)

    def _set_aside(self, found: Found, label: str, why: str | None = None) -> None:
        self._marks[found.path] = Mark(found.fingerprint, label)
        self._astray.add(prefix_of(found.path))
        if why:
            self._remark(f"Not saved ({why.rstrip('.')})", found.path)

    def _remark(self, remark: str, path: str) -> None:
        self._remarks.setdefault(remark, []).append(path)

    def _memo(self) -> dict[str, str]:
        stamps = {prefix: source.stamp for prefix, source in self._sources.items()}
        return stamps | dict.fromkeys(self._astray, STALE)


def some_of(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - NAMED:,} more" if len(paths) > NAMED else ""
    return ", ".join(paths[:NAMED]) + more


def _origin(found: Found) -> str:
    """The tag of the stored version that the sandbox's file started from."""
    return ABSENT if found.label in (UNSTORED, STALE, FOLDER) else found.label


async def _save_beside(folder: Folder, path: str, data: bytes) -> str:
    name = PurePosixPath(path)
    copy = str(name.with_name(f"{name.stem[:50]} (sandbox {new_id()[-4:]}){name.suffix[:10]}"))
    return (await folder.write(copy, data, SANDBOX, expect=ABSENT)).path


async def _loaded(wanted: Mapping[str, Wanted]) -> AsyncIterator[Upload]:
    async def load(path: str) -> Upload:
        label, read, _ = wanted[path]
        return Upload(path, label, await read() if read else None)

    for group in _groups(wanted):
        for upload in await asyncio.gather(*map(load, group)):
            yield upload


def _groups(wanted: Mapping[str, Wanted]) -> Iterable[list[str]]:
    """Small files load side by side. Large ones load alone, and last, in case the disk fills."""
    by_size = sorted(wanted, key=lambda path: wanted[path].size)
    small = [path for path in by_size if wanted[path].size < LARGE_BYTES]
    groups = [small[n : n + LOADED_AT_ONCE] for n in range(0, len(small), LOADED_AT_ONCE)]
    return groups + [[path] for path in by_size[len(small) :]]
