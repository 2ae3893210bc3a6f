"""The workspace feature."""

from stepwell.wiring.feature import Feature


class WorkspaceFeature(Feature):
    pass
