"""The arguments of create_artifact. Every word here is paid for in each prompt."""

from pydantic import BaseModel, Field

from stepwell.artifacts.document import ChartKind

MAX_CHARACTERS = 400_000


class Formula(BaseModel, extra="forbid"):
    formula: str = Field(description="xlsx only, e.g. SUM(B2:B9). The header is row 1.")


class TableInput(BaseModel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True):
    columns: list[str] = []
    rows: list[list[str | bool | int | float | Formula | None]] = []
    file: str = Field(default="", description="Or a CSV in the folder to copy.")


class SeriesInput(BaseModel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True):
    name: str
    values: list[int | float | None]


class ChartInput(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    """With no series, it draws the table before it."""

    type: ChartKind = "column"
    title: str = ""
    unit: str = ""
    categories: list[str] = []
    series: list[SeriesInput] = []
    columns: list[str] = Field(default=[], description="Which of that table's columns to draw.")


class Section(BaseModel):
    heading: str = ""
    text: str = Field(default="", description="Markdown")
    table: TableInput | None = None
    chart: ChartInput | None = None
    notes: str = Field(default="", description="Speaker notes")


class Request(BaseModel):
    path: str = Field(description="Ends in .docx, .pptx, .xlsx or .html")
    title: str = ""
    subtitle: str = ""
    markdown: str = ""
    sections: list[Section] = Field(default=[], description="They follow the Markdown.")
    template: str = Field(default="", description="The user's own template file, if any")
