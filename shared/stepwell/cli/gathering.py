"""Which files `stepwell add` sends, and the path that each gets in the collection."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stepwell.errors import Invalid
from stepwell.knowledge.reading.member_names import is_clutter, safe_path

_NOT_DOCUMENTS = {"node_modules"}


@dataclass(frozen=True)
class LocalFile:
    source: Path
    path: str


def gather(arguments: Sequence[Path]) -> list[LocalFile]:
    """A file's path is its name. In a folder, it is the folder's name and the way from there."""
    files: dict[str, LocalFile] = {}
    for argument in arguments:
        for file in _files_of(Path(os.path.abspath(argument))):  # noqa: PTH100 (keeps a link's name)
            first = files.setdefault(file.path, file)
            if first.source.resolve() != file.source.resolve():
                raise Invalid(
                    f"{first.source} and {file.source} would both become {file.path}, so nothing "
                    "was added. Add the folder that holds them both, or rename one."
                )
    if not files:
        raise Invalid("There is nothing to add. Hidden files and system files are passed over.")
    return list(files.values())


def _files_of(argument: Path) -> Iterator[LocalFile]:
    if argument.is_file():
        yield LocalFile(argument, _spelled(Path(argument.name)))
        return
    if not argument.is_dir():
        raise Invalid(f"There is no file or folder at {argument}.")
    for folder, folders, names in os.walk(argument, onerror=_refuse):
        folders[:] = sorted(filter(_is_wanted, folders))
        for name in sorted(filter(_is_wanted, names)):
            source = Path(folder, name)
            if source.is_file():
                yield LocalFile(source, _spelled(source.relative_to(argument.parent)))


def _is_wanted(name: str) -> bool:
    return not (name.startswith(".") or name in _NOT_DOCUMENTS or is_clutter(name))


def _spelled(path: Path) -> str:
    """A name that isn't UTF-8 keeps its bytes as `%E9`, so that no two names become one."""
    text = os.fsencode(path.as_posix()).decode(errors="backslashreplace")
    return safe_path(text.replace("\\x", "%"))


def _refuse(error: OSError) -> None:
    raise Invalid(f"The folder {error.filename} can't be read ({error.strerror}).")
