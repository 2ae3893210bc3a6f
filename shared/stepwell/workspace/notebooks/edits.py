"""Changes to a notebook's cells. They name cells by id, so two people's changes can both hold."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from stepwell.errors import Conflict
from stepwell.workspace.notebooks.document import Cell, CellType, Notebook, new_cell_id

Source = Annotated[str, Field(max_length=1_000_000)]


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class InsertCell(_Edit):
    op: Literal["insert"]
    type: CellType = "code"
    source: Source = ""
    before: str | None = None
    """A cell's id. Without one, it goes at the end."""
    id: str = Field(default_factory=new_cell_id, pattern=r"^[A-Za-z0-9_-]{1,64}$")

    def apply(self, notebook: Notebook) -> None:
        if any(cell.id == self.id for cell in notebook.cells):
            raise Conflict("A cell with this id exists already.")
        _place(notebook, Cell(id=self.id, cell_type=self.type, source=self.source), self.before)


class ChangeCell(_Edit):
    op: Literal["change"]
    id: str
    source: Source | None = None
    type: CellType | None = None
    was: str | None = None
    """The source that the change started from. If the cell has another now, it is a conflict."""

    def apply(self, notebook: Notebook) -> None:
        cell = notebook.cell(self.id)
        if self.was is not None and cell.source not in (self.was, self.source):
            raise Conflict("Someone else changed this cell. Load the notebook again.")
        cell.source = cell.source if self.source is None else self.source
        if self.type not in (None, cell.cell_type):
            cell.cell_type, cell.outputs, cell.execution_count = self.type, [], None


class DeleteCell(_Edit):
    op: Literal["delete"]
    id: str

    def apply(self, notebook: Notebook) -> None:
        del notebook.cells[notebook.position(self.id)]


class MoveCell(_Edit):
    op: Literal["move"]
    id: str
    before: str | None = None

    def apply(self, notebook: Notebook) -> None:
        if self.before != self.id:
            _place(notebook, notebook.cells.pop(notebook.position(self.id)), self.before)


class ClearOutputs(_Edit):
    op: Literal["clear"]
    id: str | None = None
    """Without one, every cell's."""

    def apply(self, notebook: Notebook) -> None:
        for cell in [notebook.cell(self.id)] if self.id else notebook.cells:
            cell.outputs, cell.execution_count = [], None


Edit = Annotated[
    InsertCell | ChangeCell | DeleteCell | MoveCell | ClearOutputs, Field(discriminator="op")
]


def _place(notebook: Notebook, cell: Cell, before: str | None) -> None:
    notebook.cells.insert(notebook.position(before) if before else len(notebook.cells), cell)
