"""What request bodies have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

Id = Annotated[str, StringConstraints(min_length=1, max_length=128)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Unicode = Annotated[str, StringConstraints(min_length=0)]
"""Text of any length. Pydantic refuses half a surrogate pair only in a constrained string."""


class Body(BaseModel):
    """A misspelt field is an error, not a setting that is silently ignored."""

    model_config = ConfigDict(extra="forbid")
