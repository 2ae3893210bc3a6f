"""Paths inside a folder. Every path from outside passes through `normal` first."""

import unicodedata

from stepwell.errors import Invalid

MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 900
MAX_DEPTH = 24

PROJECT = "@project"
"""Where tools and the sandbox see the project's shared folder."""
SKILLS = ".skills"
"""Where the sandbox has the files of the expert's skills."""


def normal(text: str) -> str:
    """The one spelling of a path that names something inside the folder."""
    # A name sent in another encoding than UTF-8 arrives with U+FFFD for each of its letters.
    if "\ufffd" in text or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise Invalid("A path can't hold control characters, and must be valid UTF-8.")
    # macOS spells accents apart from their letters. Full-width characters stay as they are.
    names = [n for n in unicodedata.normalize("NFC", text).split("/") if n not in ("", ".")]
    if text.startswith("/") or ".." in text.replace("\\", "/").split("/"):
        raise Invalid("A path must stay inside the folder: no leading `/`, and no `..`.")
    if "\\" in text:
        raise Invalid("Separate the folders of a path with `/`, not `\\`.")
    if not names:
        raise Invalid("The path is empty. Name a file, such as `notes.md`.")
    if names[0] in (PROJECT, SKILLS):
        raise Invalid(f"The name {names[0]} is reserved. Choose another.")
    path = "/".join(names)
    if len(names) > MAX_DEPTH or len(path.encode()) > MAX_PATH_BYTES:
        raise Invalid(f"A path can have {MAX_DEPTH} levels and {MAX_PATH_BYTES} bytes at most.")
    if any(len(name.encode()) > MAX_NAME_BYTES for name in names):
        raise Invalid(f"A name can have {MAX_NAME_BYTES} bytes at most.")
    return path


def parents(path: str) -> list[str]:
    """The folders above a path, the outermost first."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names))]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]
