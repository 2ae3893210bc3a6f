"""Each call to a provider is allowed by the budget before it, and accounted for after it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from stepwell.errors import StepwellError
from stepwell.models.config import Routing
from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import NotConfigured
from stepwell.models.messages import Role, Usage
from stepwell.models.prices import MILLION, Tokens
from stepwell.services.telemetry import log

SHORTEST_ANSWER = 256
"""The last of a budget buys a shorter answer, but none so short that it is useless."""

UsageListener = Callable[[Usage], None]
Settlement = Callable[[], Awaitable[None]]


class Reservation(Protocol):
    @property
    def amount(self) -> float: ...

    async def settle(self, usage: Usage | None) -> None:
        """Frees what was held, and records what was spent."""


class Meter(Protocol):
    async def reserve(self, least: float, most: float) -> Reservation:
        """Holds as much as the budgets allow, up to `most`, or raises `OverBudget`."""

    async def record(self, usage: Usage) -> None:
        """Records a call for which nothing was held."""


@dataclass
class Bill:
    affordable: int | None = None
    """The output tokens that the budget has paid for, if there is a budget."""
    tokens: Tokens | None = None
    """What the call took. It stays absent if the provider did no work."""
    estimated: bool = False


@dataclass(frozen=True)
class Till:
    routing: Routing
    meter: Meter
    on_usage: UsageListener | None
    unsettled: list[Settlement] | None = None
    """If given, a search doesn't wait for its cost to be written: the list's owner does that."""

    @asynccontextmanager
    async def billing(
        self, role: Role, endpoint: Endpoint, size: Callable[[], Tokens]
    ) -> AsyncIterator[Bill]:
        """`size` gives the most that the call can take, and is asked only under a budget."""
        bill = Bill()
        reservation = await self._reserve(endpoint, size, bill)
        began = time.monotonic()
        try:
            yield bill
        finally:
            usage = self._usage(role, endpoint, bill, time.monotonic() - began)
            try:
                if usage and self.on_usage:
                    self.on_usage(usage)
            finally:
                settle = partial(self._settle, endpoint, reservation, usage)
                # The next call may need what a reservation holds.
                if self.unsettled is None or reservation or endpoint.kind == "chat":
                    await asyncio.shield(settle())  # A stopped task has still spent the money.
                else:
                    self.unsettled.append(settle)

    async def _reserve(
        self, endpoint: Endpoint, size: Callable[[], Tokens], bill: Bill
    ) -> Reservation | None:
        if not self.routing.config.budgeted:
            return None
        if self.routing.needs_price(endpoint):
            raise NotConfigured(
                f'A budget is set, but the model "{endpoint.model}" has no price to count '
                "against it. An admin can set one in the model settings."
            )
        price = self.routing.price(endpoint)
        if price is None or price.free:
            return None
        tokens = size()
        prompt, each = price.at_most(tokens.input), price.output / MILLION
        least = prompt + each * min(tokens.output, SHORTEST_ANSWER)
        reservation = await self.meter.reserve(least, prompt + each * tokens.output)
        if each:
            bill.affordable = min(tokens.output, int((reservation.amount - prompt) / each + 1e-3))
        return reservation

    def _usage(self, role: Role, endpoint: Endpoint, bill: Bill, seconds: float) -> Usage | None:
        if bill.tokens is None:
            return None
        price = self.routing.price(endpoint)
        return Usage(
            role=role,
            model=endpoint.model,
            input_tokens=bill.tokens.input,
            output_tokens=bill.tokens.output,
            cached_tokens=bill.tokens.cached,
            estimated=bill.estimated,
            cost=price.of(bill.tokens) if price else None,
            api=endpoint.api,
            ms=round(seconds * 1000),
        )

    async def _settle(
        self, endpoint: Endpoint, reservation: Reservation | None, usage: Usage | None
    ) -> None:
        try:
            if reservation:
                await reservation.settle(usage)
            # A search shouldn't wait for a write that says it was free.
            elif usage and (usage.cost or endpoint.kind == "chat" or endpoint.source != "local"):
                await self.meter.record(usage)
        except StepwellError:
            # The answer is paid for already; to lose it too would help nobody.
            log.exception("A model call's cost was not recorded")
