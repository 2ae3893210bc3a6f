"""Model calls that only improve a retrieval, which goes on without them if they fail."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from stepwell.models.errors import ModelError
from stepwell.services.telemetry import log
from stepwell.tasks.turn import Turn

T = TypeVar("T")

PATIENCE_SECONDS = 20
SMALL_PATIENCE_SECONDS = 45


async def advice(turn: Turn, asking: Awaitable[T]) -> T | None:
    patience = SMALL_PATIENCE_SECONDS if turn.profile.small else PATIENCE_SECONDS
    try:
        return await asyncio.wait_for(asking, patience)
    except (ModelError, TimeoutError) as error:
        log.warning("Retrieval goes on without a model's advice", exc_info=error)
        return None
