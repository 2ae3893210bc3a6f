"""The catalog feature."""

from stepwell.wiring.feature import Feature


class CatalogFeature(Feature):
    pass
