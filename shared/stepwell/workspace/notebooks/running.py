"""Runs a notebook's cells in its kernel, and saves their outputs. People and the agent share it."""

import time
from collections.abc import Sequence
from typing import Protocol

from stepwell.errors import Conflict, Invalid, NotFound
from stepwell.workspace.files.records import SANDBOX
from stepwell.workspace.notebooks.document import Cell, Notebook
from stepwell.workspace.notebooks.stored import StoredNotebook
from stepwell.workspace.sandbox.outputs import Cleared, Displayed, Emitted, Output, Printed
from stepwell.workspace.sandbox.runner import Outcome, Runner, Scope
from stepwell.workspace.sandbox.sandbox import Ending, Sandbox

KERNEL_GONE = "The kernel has ended, and its variables are gone."
KERNEL_NEW = "The kernel is new, so it has no variables from cells that ran earlier."


class Watcher(Protocol):
    def cell_started(self, cell: Cell) -> None: ...

    def emitted(self, output: Emitted) -> None: ...

    def cell_ended(self, cell: Cell) -> None: ...


class NotebookRun:
    def __init__(self, stored: StoredNotebook, watcher: Watcher, seconds: float) -> None:
        self._stored = stored
        self._watcher = watcher
        self._seconds = seconds
        self._ran: dict[str, Cell] = {}
        self._notes: list[str] = []

    async def run(self, runner: Runner, scope: Scope, cell_ids: Sequence[str] | None) -> Outcome:
        """The cells with these ids, or all. It stops at the first that fails."""
        notebook, _ = await self._stored.load()
        if notebook.language != "python":
            raise Invalid(f"Only Python notebooks can run. This one is in {notebook.language}.")
        chosen = notebook.cells if cell_ids is None else list(map(notebook.cell, cell_ids))
        cells = [cell for cell in chosen if cell.cell_type == "code" and cell.source.strip()]
        others_ran = any(c.execution_count for c in notebook.cells if c not in cells)
        try:
            outcome = await runner.run(scope, lambda sandbox: self._run_all(sandbox, cells))
        finally:
            await self._save()
        if others_ran and any(cell.execution_count == 1 for cell in self._ran.values()):
            self._notes.append(KERNEL_NEW)
        saved = (*outcome.saved, *([self._stored.path] if self._ran else []))
        return outcome.model_copy(update={"saved": saved, "notes": (*outcome.notes, *self._notes)})

    async def _run_all(self, sandbox: Sandbox, cells: Sequence[Cell]) -> Ending:
        deadline, ending = time.monotonic() + self._seconds, Ending(exit_code=0)
        for cell in cells:
            if (left := deadline - time.monotonic()) <= 0:
                return Ending(exit_code=1, cause="time")
            ending = await self._run_cell(sandbox, cell, left)
            if ending.count is None:
                self._notes.append(KERNEL_GONE)
            if ending.exit_code or ending.cause:
                break
        return ending

    async def _run_cell(self, sandbox: Sandbox, stored: Cell, seconds: float) -> Ending:
        cell = self._ran[stored.id] = stored.model_copy(update={"outputs": []})
        cell.execution_count = None

        def take(output: Emitted) -> None:
            self._watcher.emitted(output)
            _add(cell, output)

        self._watcher.cell_started(cell)
        try:
            ending = await sandbox.run_cell(self._stored.path, cell.source, seconds, take)
        except Conflict:  # The kernel is busy, so this never ran.
            del self._ran[cell.id]
            raise
        cell.execution_count = ending.count
        self._watcher.cell_ended(cell)
        return ending

    async def _save(self) -> None:
        def record(notebook: Notebook) -> None:
            still_there = [cell for cell in notebook.cells if cell.id in self._ran]
            if not still_there:
                raise NotFound("cell")
            for cell in still_there:
                ran = self._ran[cell.id]
                cell.execution_count = ran.execution_count
                cell.outputs = [_numbered(output, ran) for output in ran.outputs]

        if self._ran:
            try:
                await self._stored.change(record, SANDBOX)
            except NotFound:
                self._notes.append(
                    "The outputs aren't saved, as their cells were moved or deleted."
                )


def _add(cell: Cell, output: Emitted) -> None:
    last = cell.outputs[-1] if cell.outputs else None
    if isinstance(output, Cleared):
        cell.outputs.clear()
    elif isinstance(output, Printed) and isinstance(last, Printed) and last.name == output.name:
        last.text += output.text
    else:
        cell.outputs.append(output.model_copy())


def _numbered(output: Output, cell: Cell) -> Output:
    if isinstance(output, Displayed) and output.output_type == "execute_result":
        return output.model_copy(update={"execution_count": cell.execution_count})
    return output
