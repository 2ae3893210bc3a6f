"""Makes a change to an object's files all or nothing.

The emulator writes an object as its bytes and a note (`NAME.meta.json`) of its size and type,
each through a `.tmp` file. It rebuilds a missing note, and reads no `.tmp` file as an object.
"""

import os
from contextlib import suppress
from pathlib import Path

NOTE = ".meta.json"
FORMER = ".former.tmp"


class FileChange:
    def __init__(self, file: Path, root: Path) -> None:
        self._file = file
        self._note = _beside(file, NOTE)
        self._former = _beside(file, FORMER)
        self._folders = [folder for folder in file.parents if folder.is_relative_to(root)]
        self._had_file = file.is_file()
        # The change alters the folders that it creates, and the nearest one that exists.
        self._altered = 1 + sum(not folder.is_dir() for folder in self._folders)

    def begin(self) -> None:
        """Keeps the bytes that are about to be replaced."""
        if self._had_file:
            self._former.unlink(missing_ok=True)
            self._former.hardlink_to(self._file)

    def sync_write(self) -> None:
        _sync(self._file)
        _sync(self._note)

    def sync_delete(self) -> None:
        # If the emulator failed to delete them, it has hidden the cause. This shows it.
        self._file.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)

    def commit(self) -> None:
        self._former.unlink(missing_ok=True)
        for folder in self._folders[: self._altered]:
            with suppress(FileNotFoundError):
                _sync(folder)

    def undo(self) -> None:
        if self._former.exists():
            _put_back(self._former)
        elif not self._had_file:
            self.sync_delete()

    def prune(self) -> None:
        """Removes the folders that are now empty, up to the bucket's."""
        with suppress(OSError):
            for folder in self._folders[:-3]:
                folder.rmdir()


def recover(root: Path) -> None:
    """Undoes the changes that a crash interrupted. None of them was acknowledged."""
    for leftover in list(root.rglob("*.tmp")):
        if leftover.name.endswith(FORMER):
            _put_back(leftover)
        else:
            leftover.unlink()


def _put_back(former: Path) -> None:
    file = former.with_name(former.name.removesuffix(FORMER))
    if file.exists() and file.samefile(former):
        former.unlink()
    else:
        _beside(file, NOTE).unlink(missing_ok=True)
        former.replace(file)


def _beside(file: Path, suffix: str) -> Path:
    return file.with_name(file.name + suffix)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
