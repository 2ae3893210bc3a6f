"""The experts feature."""

from stepwell.wiring.feature import Feature


class ExpertsFeature(Feature):
    pass
