"""A small folder held in memory, read from a zip or a disk, and written as a zip."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from stepwell.errors import Invalid, NotFound, TooLarge
from stepwell.knowledge.reading.member_names import is_clutter, zip_names
from stepwell.workspace.files.paths import normal, parents

Files = Mapping[str, bytes]
"""By relative path, with `/`."""

MAX_FILES = 2_000
MAX_UNPACKED_BYTES = 32_000_000
MAX_ZIP_BYTES = 4_000_000
"""What one request or reply can carry, so whatever is exported can be imported again."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)
_ENCRYPTED = 1


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


def unzip(data: bytes) -> Files:
    """Refuses the whole zip if any entry is a link, or names a place outside it."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        infos = archive.infolist()
        entries = [
            (name, info)
            for name, info in zip(zip_names(infos), infos, strict=True)
            if not name.endswith(("/", "\\")) and not is_clutter(name)
        ]
        _check_sizes([info.file_size for _, info in entries])
        return gathered((name, _read(archive, name, info)) for name, info in entries)
    except (*_DAMAGE, NotImplementedError) as error:
        raise Invalid("This isn't a zip, or it is damaged. Pack the folder again.") from error


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            # A bare ZipInfo has a fixed date, so the same files always give the same bytes.
            info = zipfile.ZipInfo(path)
            info.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(info, files[path], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_folder(folder: Path) -> Files:
    """Passes over hidden files, such as `.env`. A link could name any file, so it is refused."""
    found: list[Path] = []
    for top, folders, names in os.walk(folder):
        folders[:] = filter(_wanted, folders)
        here = [Path(top, name) for name in (*folders, *filter(_wanted, names))]
        if link := next(filter(Path.is_symlink, here), None):
            raise Invalid(f"{link} is a link. Put the file itself in the folder.")
        found += filter(Path.is_file, here)
        if len(found) > MAX_FILES:
            break
    _check_sizes([path.stat().st_size for path in found])
    return gathered((path.relative_to(folder).as_posix(), path.read_bytes()) for path in found)


def gathered(entries: Iterable[tuple[str, bytes]]) -> Files:
    """The entries under paths that are safe, and that can all exist on one disk."""
    files: dict[str, bytes] = {}
    for name, content in entries:
        path = _inside(name)
        if path in files:
            raise Invalid(f"There are two files at {path}. Keep one.")
        files[path] = content
    if both := sorted(files.keys() & {parent for path in files for parent in parents(path)}):
        raise Invalid(f"{both[0]} is both a file and a folder. Rename one.")
    _check_sizes([len(content) for content in files.values()])
    return files


def under(files: Files, folder: str) -> Files:
    """What lies in a folder, by paths relative to it. The empty name is the top."""
    prefix = f"{folder}/" if folder else ""
    return {p.removeprefix(prefix): data for p, data in files.items() if p.startswith(prefix)}


def without(files: Files, path: str) -> Files:
    if path not in files:
        raise NotFound("file")
    return {other: content for other, content in files.items() if other != path}


def moved_into(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}


def folders_with(files: Files, name: str) -> list[str]:
    """The outermost folders that hold a file of this name, in any case."""
    split = (path.rpartition("/") for path in files)
    homes = {folder for folder, _, file in split if file.lower() == name.lower()}
    return [""] if "" in homes else sorted(h for h in homes if homes.isdisjoint(parents(h)))


def _wanted(name: str) -> bool:
    return not (name.startswith(".") or name == "node_modules" or is_clutter(name))


def _inside(name: str) -> str:
    if re.match(r"[A-Za-z]:[/\\]", name):
        raise Invalid(f"{name}: A path must stay inside the folder, so it can't name a drive.")
    try:
        # Windows' own Compress-Archive writes backslashes.
        return normal(name.replace("\\", "/"))
    except Invalid as error:
        raise Invalid(f"{name[:200]}: {error}") from None


def _read(archive: zipfile.ZipFile, name: str, info: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(info.external_attr >> 16):
        raise Invalid(f"{name} is a link. Pack the file itself.")
    if info.flag_bits & _ENCRYPTED:
        raise Invalid(f"{name} is encrypted. Pack it again without a password.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python inflates the other methods without any bound.
        raise Invalid(f"{name} is compressed in an unusual way. Pack it as an ordinary zip.")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _check_sizes(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise TooLarge(f"That is more than the limit of {MAX_FILES:,} files.")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"The files take more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
