"""The memory feature."""

from stepwell.wiring.feature import Feature


class MemoryFeature(Feature):
    pass
