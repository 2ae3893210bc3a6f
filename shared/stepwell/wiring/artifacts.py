"""The artifacts feature."""

from stepwell.wiring.feature import Feature


class ArtifactsFeature(Feature):
    pass
