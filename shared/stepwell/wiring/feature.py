"""What the application asks of each feature."""

from typing import TYPE_CHECKING

from stepwell.tasks.registry import DueHandler, Registry

if TYPE_CHECKING:
    from stepwell.wiring.application import Application


class Feature:
    """Builds its parts on first use. Registering must load no library beyond the core layer."""

    def __init__(self, app: "Application") -> None:
        self.app = app
        self.core = app.core

    def register(self, registry: Registry) -> None:
        """Adds its tools, prompt sections and hooks."""

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {}

    async def close(self) -> None:
        """Closes the connections that it opened."""
