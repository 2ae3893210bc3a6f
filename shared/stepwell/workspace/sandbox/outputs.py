"""What code puts out, in the form that a notebook file keeps it."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue


def joined(text: object) -> object:
    """A notebook may keep any text as a list of its lines."""
    return "".join(map(str, text)) if isinstance(text, list) else text


Text = Annotated[str, BeforeValidator(joined)]


class Part(BaseModel):
    """Fields that other programs have added are kept."""

    model_config = ConfigDict(extra="allow", defer_build=True)


class Printed(Part):
    output_type: Literal["stream"] = "stream"
    name: Literal["stdout", "stderr"]
    text: Text


class Displayed(Part):
    output_type: Literal["display_data", "execute_result"]
    data: dict[str, JsonValue]
    metadata: dict[str, JsonValue] = Field(default_factory=dict)

    def text(self, media_type: str) -> str | None:
        value = joined(self.data.get(media_type))
        return value if isinstance(value, str) else None


class Raised(Part):
    output_type: Literal["error"] = "error"
    ename: str
    evalue: str
    traceback: list[str]


class Cleared(Part):
    """A cell has withdrawn its outputs so far. This is never stored."""

    output_type: Literal["clear"] = "clear"


Output = Annotated[Printed | Displayed | Raised, Field(discriminator="output_type")]
Emitted = Annotated[Printed | Displayed | Raised | Cleared, Field(discriminator="output_type")]
