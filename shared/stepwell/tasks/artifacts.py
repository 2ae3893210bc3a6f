"""What a viewer is told of a file that the agent made for them."""

from typing import Literal

from stepwell.services.records import Value


class ArtifactEvent(Value):
    type: Literal["artifact"] = "artifact"
    path: str
