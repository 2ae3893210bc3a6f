"""Unpacking zip and tar archives, one member at a time. Nothing is written to disk."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from stepwell.errors import Invalid, TooLarge
from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.member_names import is_clutter, safe_path, tar_name, zip_names
from stepwell.knowledge.reading.types import Unreadable

_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    rb"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    rb"BZh\d1AY": bz2.BZ2File,
    rb"\xfd7zXZ\0": lzma.LZMAFile,
}
_TAR = re.compile(rb".{257}ustar[\0 ]", re.DOTALL)
_DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/container.xml", "META-INF/manifest.xml"}
_DOCUMENT_SUFFIXES = (".docx", ".pptx", ".xlsx", ".epub", ".pages", ".numbers", ".key")
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
)


@dataclass(frozen=True)
class Member:
    """A file from an archive, or the reason why it can't be had."""

    path: str
    """Relative, with `/`, unique in its archive. A nested one's is `inner.zip/notes.md`."""
    data: bytes = b""
    error: str | None = None


@dataclass(frozen=True)
class _Entry:
    path: str
    size: int
    load: Callable[[], bytes]


@dataclass
class _Tally:
    """What an archive and all those inside it have used of the limits."""

    members: int = 0
    size: int = 0

    def add(self, members: int, size: int) -> None:
        self.members += members
        self.size += size
        if self.members > limits.ARCHIVE_MEMBERS:
            raise TooLarge(
                f"The archive holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files. "
                "Split it."
            )
        if self.size > limits.ARCHIVE_UNPACKED_BYTES:
            raise TooLarge(
                "The archive unpacks to more than the limit of "
                f"{limits.ARCHIVE_UNPACKED_BYTES // limits.MB:,} MB. Split it."
            )


def is_archive(file: IO[bytes], name: str) -> bool:
    """Whether to `unpack` the file rather than `read` it. Office files and EPUBs are read."""
    head = _head(file)
    if not head.startswith((b"PK\3\4", b"PK\5\6")):
        return bool(_TAR.match(head)) or any(re.match(sign, head) for sign in _COMPRESSORS)
    try:
        names = zipfile.ZipFile(file).namelist()
    except (*_DAMAGE, NotImplementedError):
        return not name.lower().endswith(_DOCUMENT_SUFFIXES)
    finally:
        file.seek(0)
    return _DOCUMENT_PARTS.isdisjoint(names) and not any(n.endswith(".iwa") for n in names)


def unpack(file: IO[bytes], name: str) -> Iterator[Member]:
    """Every file of a seekable archive, always in the same order. This blocks: use a thread.

    A member that can't be had carries its own error. An archive that is damaged, empty or past a
    limit raises `Unreadable` or `TooLarge`: a zip before its first member, a tar on reaching it.
    """
    limits.check_archive_size(file.seek(0, io.SEEK_END))
    taken: dict[str, int] = {}
    for member in _members(file, name, _Tally(), depth=1):
        yield Member(_unique(member.path, taken), member.data, member.error)
    if not taken:
        raise Unreadable("The archive holds no files. Check that it is the one you meant to add.")


def _members(file: IO[bytes], name: str, tally: _Tally, depth: int) -> Iterator[Member]:
    for entry in _entries(file, name, tally):
        try:
            data = _load(entry)
        except Invalid as error:
            yield Member(entry.path[-limits.PATH_CHARACTERS :].lstrip("/."), error=str(error))
            continue
        if is_archive(io.BytesIO(data), entry.path):
            yield from _nested(data, entry.path, tally, depth + 1)
        else:
            yield Member(entry.path, data)


def _nested(data: bytes, path: str, tally: _Tally, depth: int) -> Iterator[Member]:
    if depth > limits.ARCHIVE_NESTING:
        limit = limits.ARCHIVE_NESTING
        yield Member(path, error=f"Archives are nested more than {limit} deep. Unpack this one.")
        return
    try:
        for member in _members(io.BytesIO(data), path, tally, depth):
            yield Member(f"{path}/{member.path}", member.data, member.error)
    except Unreadable as error:
        yield Member(path, error=str(error))


def _load(entry: _Entry) -> bytes:
    if len(entry.path) > limits.PATH_CHARACTERS:
        raise TooLarge(f"The path is over {limits.PATH_CHARACTERS} characters long. Shorten it.")
    limits.check_file_size(entry.size)
    try:
        data = entry.load()
    except _DAMAGE as error:
        raise Unreadable("The file is damaged inside its archive. Pack it again.") from error
    limits.check_file_size(len(data))
    return data


def _entries(file: IO[bytes], name: str, tally: _Tally) -> Iterator[_Entry]:
    head = _head(file)
    opener = next((each for sign, each in _COMPRESSORS.items() if re.match(sign, head)), None)
    try:
        if head.startswith(b"PK") and not _TAR.match(head):
            yield from _zip_entries(file, tally)
        elif opener is None or _TAR.match(opener(file).read(tarfile.BLOCKSIZE)):
            file.seek(0)
            yield from _tar_entries(file, tally)
        else:
            file.seek(0)
            data = opener(file).read(limits.FILE_BYTES + 1)
            tally.add(1, len(data))
            yield _Entry(safe_path(PurePosixPath(name).stem), len(data), lambda: data)
    except (*_DAMAGE, NotImplementedError) as error:
        raise Unreadable("The archive is damaged or cut short. Pack it again.") from error


def _zip_entries(file: IO[bytes], tally: _Tally) -> Iterator[_Entry]:
    archive = zipfile.ZipFile(file)
    infos = archive.infolist()
    entries = [
        _Entry(safe_path(name), info.file_size, partial(_read_zipped, archive, info))
        for info, name in zip(infos, zip_names(infos), strict=True)
        if not name.endswith(("/", "\\"))
        and not stat.S_ISLNK(info.external_attr >> 16)
        and not is_clutter(name)
    ]
    tally.add(len(entries), sum(entry.size for entry in entries))
    yield from entries


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise Unreadable("The file is encrypted with a password. Pack it again without one.")
    try:
        with archive.open(info) as member:
            # Asking for the declared size bounds what a member that lies about it can inflate to.
            return member.read(info.file_size + 1)
    except NotImplementedError as error:
        raise Unreadable(
            "The file is compressed in a way that isn't supported. Pack it as an ordinary zip."
        ) from error


def _tar_entries(file: IO[bytes], tally: _Tally) -> Iterator[_Entry]:
    with tarfile.open(fileobj=file, encoding="utf-8") as archive:
        for info in archive:
            name = tar_name(info.name)
            wanted = (info.isfile() or info.islnk()) and not is_clutter(name)
            # What is passed over must still be inflated to get past it.
            tally.add(int(wanted), info.size + tarfile.BLOCKSIZE)
            if wanted:
                yield _Entry(
                    safe_path(name), info.size, partial(_read_tarred, archive, info, tally)
                )


def _read_tarred(archive: tarfile.TarFile, info: tarfile.TarInfo, tally: _Tally) -> bytes:
    try:
        member = archive.extractfile(info)
    except (KeyError, RecursionError):
        member = None
    if member is None:
        raise Unreadable("This is a link to a file outside the archive. Pack the file itself.")
    data = member.read(limits.FILE_BYTES + 1)
    tally.size += len(data) - info.size  # A hard link declares no size.
    return data


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    return head


def _unique(path: str, taken: dict[str, int]) -> str:
    """Two members may share a name, and neither may replace the other."""
    original, unique = PurePosixPath(path), path
    while unique in taken:
        taken[path] += 1
        unique = str(original.with_name(f"{original.stem} ({taken[path]}){original.suffix}"))
    taken[unique] = 1
    return unique
