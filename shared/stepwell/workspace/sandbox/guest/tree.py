"""The sandbox's files. It remembers each as it was when last stored, and so knows what changed.

Links are never followed, and only plain files are opened.
"""

import base64
import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .jobs import Json

ARRIVING = ".stepwell-arriving-"
FOLDER = "folder"


class Mark(NamedTuple):
    fingerprint: str
    label: str
    """Stepwell's name for the stored version."""


class Tree:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._marks: dict[str, Mark] = {}
        self._memo: Json = {}

    def walk(self, changed_only: bool) -> Json:
        found, absent = [], dict(self._marks)
        for path, status in self._everything():
            mark, fingerprint = absent.pop(path, Mark("", "")), _fingerprint(status)
            changed = fingerprint != mark.fingerprint
            if changed or not changed_only:
                found.append(_describe(path, status) | {"label": mark.label, "changed": changed})
        found += [{"path": p, "kind": "missing", "label": m.label} for p, m in absent.items()]
        return {"found": found, "memo": self._memo}

    def upload(self, pieces: list[Json]) -> Json:
        faults = {}
        for piece in pieces:
            draft = self._root / (ARRIVING + piece.pop("transfer"))
            try:
                self._take(draft, **piece)
            except OSError as error:
                draft.unlink(missing_ok=True)
                faults[piece["path"]] = error.strerror
        return {"faults": faults}

    def download(self, paths: list[str], offset: int, room: int) -> Json:
        """Of the first path from `offset`, then of the next ones, until `room` is filled."""
        pieces: list[Json] = []
        for path in paths:
            try:
                data, status = self._read(path, offset, room)
            except OSError:
                pieces.append({"last": True})
            else:
                last = offset + len(data) >= status.st_size
                text = base64.b64encode(data).decode()
                pieces.append({"data": text, "fingerprint": _fingerprint(status), "last": last})
                room -= len(data)
                if not last or room <= 0:
                    break
            offset = 0
        return {"pieces": pieces}

    def remove(self, paths: list[str]) -> None:
        """Spares what has changed, and folders that still hold something."""
        for path in sorted(paths, reverse=True):
            with suppress(OSError):
                if not self._is_changed(path):
                    _clear(self._inside(path))
            self._marks.pop(path, None)

    def settle(self, marks: dict[str, list[str]], memo: Json) -> None:
        self._marks |= {path: Mark(*mark) for path, mark in marks.items()}
        self._memo = memo

    def _everything(self) -> Iterator[tuple[str, os.stat_result]]:
        folders = [""]
        for prefix in folders:
            with suppress(OSError):
                _allow(self._root / prefix, stat.S_IRWXU)
                for entry in list(os.scandir(self._root / prefix)):
                    if entry.name.startswith(ARRIVING):
                        continue
                    with suppress(OSError):
                        status = entry.stat(follow_symlinks=False)
                        yield prefix + entry.name, status
                        if stat.S_ISDIR(status.st_mode):
                            folders.append(f"{prefix}{entry.name}/")

    def _take(
        self, draft: Path, path: str, label: str, data: str | None, offset: int, last: bool
    ) -> None:
        if data is None:
            return self._make_folder(path)
        content = base64.b64decode(data)
        # A later piece creates nothing, so a file whose start was refused can't arrive in part.
        flags = os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK | (0 if offset else os.O_CREAT)
        mode = 0o755 if content.startswith(b"#!") else 0o644
        with os.fdopen(os.open(draft, flags, mode), "wb") as file:
            file.seek(offset)
            file.write(content)
        if last:
            self._make_folder(path.rpartition("/")[0])
            self._make_way(path)
            # A change within the same tick of the clock must still show.
            os.utime(draft, (time.time() - 1,) * 2)
            draft.replace(self._inside(path))
            self._marks[path] = Mark(_fingerprint(self._inside(path).lstat()), label)
        return None

    def _make_folder(self, path: str) -> None:
        if not path:
            return
        self._make_folder(path.rpartition("/")[0])
        target = self._inside(path)
        if target.is_symlink() or not target.is_dir():
            self._make_way(path)
            target.mkdir()
        self._marks[path] = Mark(FOLDER, FOLDER)

    def _make_way(self, path: str) -> None:
        if self._is_changed(path):
            raise OSError(0, "A command has changed it in the sandbox too")
        with suppress(FileNotFoundError):
            _clear(self._inside(path))

    def _is_changed(self, path: str) -> bool:
        try:
            status = self._inside(path).lstat()
        except FileNotFoundError:
            return False
        mark = self._marks.get(path, Mark("", ""))
        return stat.S_ISREG(status.st_mode) and _fingerprint(status) != mark.fingerprint

    def _read(self, path: str, offset: int, size: int) -> tuple[bytes, os.stat_result]:
        target = self._inside(path)
        if not stat.S_ISREG(target.lstat().st_mode):
            raise OSError(0, "It isn't a plain file")
        _allow(target, stat.S_IRUSR)
        with os.fdopen(os.open(target, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            file.seek(offset)
            return file.read(size), status

    def _inside(self, path: str) -> Path:
        target = self._root / path
        if os.path.realpath(target.parent) != str(target.parent):
            raise OSError(0, "A link is in the way")
        return target


def _allow(path: Path, rights: int) -> None:
    if (mode := path.lstat().st_mode) & rights != rights:
        path.chmod(mode | rights)


def _clear(path: Path) -> None:
    if stat.S_ISDIR(path.lstat().st_mode):
        path.rmdir()
    else:
        path.unlink()


def _fingerprint(status: os.stat_result) -> str:
    if stat.S_ISDIR(status.st_mode):
        return FOLDER
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def _describe(path: str, status: os.stat_result) -> Json:
    name = path.encode(errors="replace").decode()
    kinds = {stat.S_IFREG: "file", stat.S_IFDIR: FOLDER}
    kind = kinds.get(stat.S_IFMT(status.st_mode), "other") if name == path else "other"
    return {"path": name, "kind": kind, "size": status.st_size, "fingerprint": _fingerprint(status)}
