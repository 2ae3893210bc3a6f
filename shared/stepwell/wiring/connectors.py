"""The connectors feature."""

from stepwell.wiring.feature import Feature


class ConnectorsFeature(Feature):
    pass
