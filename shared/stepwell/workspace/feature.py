"""Plugs the workspace into the task engine."""

from collections.abc import Sequence
from copy import copy
from functools import partial

from stepwell.accounts.access import Right
from stepwell.tasks.registry import Registry
from stepwell.tasks.tools import AnyTool
from stepwell.tasks.turn import Turn
from stepwell.workspace.files.folders import FolderAccess
from stepwell.workspace.sandbox.runner import Runner
from stepwell.workspace.tools.listing import ListFiles, brief
from stepwell.workspace.tools.reading import ReadFile
from stepwell.workspace.tools.running import Exec, RunNotebook
from stepwell.workspace.tools.writing import DeleteFile, EditFile, MoveFile, WriteFile


def register(registry: Registry, access: FolderAccess, runner: Runner) -> None:
    basics: list[AnyTool] = [ReadFile(access), WriteFile(access), Exec(runner)]
    registry.add_tools(
        *basics, EditFile(access), ListFiles(access), MoveFile(access), DeleteFile(access)
    )
    registry.add_tools(RunNotebook(runner))
    registry.preparers["files"] = partial(brief, access)
    registry.tool_sources.append(partial(_for_small_model, access, list(map(_small, basics))))


def _small(tool: AnyTool) -> AnyTool:
    twin = copy(tool)
    twin.for_small_models = True
    return twin


async def _for_small_model(
    access: FolderAccess, tools: Sequence[AnyTool], turn: Turn
) -> Sequence[AnyTool]:
    """Each tool costs a small model seconds of reading, so it gets them once there are files."""
    if not turn.profile.small:
        return ()
    folders = (await access.mounts_of(turn, Right.READ)).by_prefix.values()
    return tools if any([await folder.changes() for folder in folders]) else ()
