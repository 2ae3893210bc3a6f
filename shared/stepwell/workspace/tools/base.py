"""What the file tools have in common."""

import re

from stepwell.tasks.tools import A, Tool, ToolError
from stepwell.tasks.turn import Turn
from stepwell.workspace.files.folder import Folder
from stepwell.workspace.files.folders import OF_PROJECT, FolderAccess
from stepwell.workspace.files.paths import PROJECT
from stepwell.workspace.files.records import Entry


class FileTool(Tool[A]):
    contained = True

    def __init__(self, access: FolderAccess) -> None:
        self._access = access


async def existing_file(folder: Folder, path: str) -> Entry:
    entry = await folder.find(path)
    if entry is None or entry.content is None:
        fault = "is a folder" if entry else "doesn't exist"
        raise ToolError(f"{path} {fault}. `list_files` shows what is there.")
    return entry


def size_of(entry: Entry) -> str:
    for unit, scale in (("MB", 10**6), ("KB", 10**3)):
        if entry.size >= scale:
            return f"{entry.size / scale:.1f} {unit}"
    return f"{entry.size} B"


def shown(entry: Entry) -> str:
    """Its path as the model knows it."""
    return f"{PROJECT}/{entry.path}" if entry.folder_id.startswith(OF_PROJECT) else entry.path


def heading(entry: Entry) -> str:
    """Starts the result of each tool that shows the model a version, for `version_seen`."""
    return f"{shown(entry)} (version {entry.version}, {size_of(entry)})"


def version_seen(turn: Turn, entry: Entry) -> int | None:
    """The latest version of a file that this task has read or written."""
    pattern = re.compile(rf"{re.escape(shown(entry))} \(version (\d+), ")
    found = (pattern.match(result.content) for result in turn.transcript.results.values())
    return max((int(match[1]) for match in found if match), default=None)
