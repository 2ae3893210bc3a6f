"""The evaluation feature."""

from stepwell.wiring.feature import Feature


class EvaluationFeature(Feature):
    pass
