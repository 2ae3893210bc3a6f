"""The connectors feature."""

from functools import cached_property

from stepwell.connectors.guard import Guard
from stepwell.wiring.feature import Feature


class ConnectorsFeature(Feature):
    @cached_property
    def guard(self) -> Guard:
        return Guard(self.core.table)
