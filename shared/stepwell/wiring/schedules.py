"""The schedules feature."""

from stepwell.wiring.feature import Feature


class SchedulesFeature(Feature):
    pass
