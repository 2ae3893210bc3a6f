"""Log files that can't grow without end."""

from contextlib import suppress
from pathlib import Path

LIMIT = 5 << 20


def append(path: Path, text: bytes) -> None:
    """Adds to a log. A full one becomes `NAME.1`, in place of the one before."""
    # On a full disk a process must go on answering, not block on a pipe that nobody reads.
    with suppress(OSError):
        with path.open("ab") as file:
            file.write(text)
            size = file.tell()
        if size > LIMIT:
            path.replace(path.with_name(f"{path.name}.1"))


def last_line(path: Path) -> str:
    with suppress(OSError, IndexError):
        return path.read_text(errors="replace").strip().splitlines()[-1]
    return "It logged nothing."
