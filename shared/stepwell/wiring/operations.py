"""The operations feature."""

from stepwell.wiring.feature import Feature


class OperationsFeature(Feature):
    pass
