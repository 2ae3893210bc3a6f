"""The artifacts feature."""

from functools import cached_property
from typing import TYPE_CHECKING

from stepwell.tasks.registry import Registry
from stepwell.wiring.feature import Feature

if TYPE_CHECKING:
    from stepwell.artifacts.previews import Previews


class ArtifactsFeature(Feature):
    @cached_property
    def previews(self) -> "Previews":
        from stepwell.artifacts.previews import Previews

        return Previews(self.core.blobs)

    def register(self, registry: Registry) -> None:
        from stepwell.artifacts.tool import CreateArtifact
        from stepwell.knowledge.retrieval.reach import Reach

        workspace, reach = self.app.workspace, Reach(self.app.knowledge.library)
        registry.add_tools(
            CreateArtifact(workspace.folders, workspace.access, self.previews, reach)
        )
