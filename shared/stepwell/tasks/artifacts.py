"""What a viewer is told of a file that the agent made for them."""

from typing import Literal

from stepwell.services.records import Value

ArtifactFormat = Literal["html", "docx", "pptx", "xlsx"]


class ArtifactEvent(Value):
    type: Literal["artifact"] = "artifact"
    path: str
    file_id: str
    """It names the file in the conversation's folder, after a move too."""
    version: int
    title: str
    format: ArtifactFormat
    size: int
