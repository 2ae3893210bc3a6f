"""The projects feature."""

from stepwell.wiring.feature import Feature


class ProjectsFeature(Feature):
    pass
