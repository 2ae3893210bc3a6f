"""One answer from a chain of chat endpoints, through retries and fallback."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from stepwell.models.adapters import exchange_for
from stepwell.models.adapters.exchange import Ask
from stepwell.models.adapters.link import Link, Links
from stepwell.models.adapters.names import Aliases
from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import BadOutput, ModelError, Rejected
from stepwell.models.messages import Reply, Restart, StreamItem
from stepwell.models.metering import Bill, Till
from stepwell.models.prices import Tokens
from stepwell.models.retries import PATIENT, Attempts
from stepwell.models.tokens import estimate_tokens, request_tokens


async def answer(
    links: Links, till: Till, chain: Sequence[Endpoint], ask: Ask
) -> AsyncGenerator[StreamItem, None]:
    aliases = Aliases(ask.request)
    ask = replace(ask, request=aliases.request)
    attempts = Attempts(chain, PATIENT)
    while True:
        link, shown = await links.to(attempts.endpoint), False
        # What looked like a stall may be a model that pauses before a long tool call.
        stall_seconds = link.endpoint.stall_seconds * (2 if attempts.timed_out else 1)
        try:
            async with aclosing(_attempt(link, till, ask, stall_seconds)) as items:
                async for item in items:
                    shown = True
                    yield aliases.restore(item) if isinstance(item, Reply) else item
            return
        except ModelError as error:
            if not (isinstance(error, Rejected) and links.adapt(link, error.said)):
                await attempts.recover(error)
        if shown:
            yield Restart()


async def _attempt(
    link: Link, till: Till, ask: Ask, stall_seconds: float
) -> AsyncGenerator[StreamItem, None]:
    endpoint, request = link.endpoint, ask.request
    limit = min(filter(None, [request.max_tokens, endpoint.max_output]), default=None)

    def size() -> Tokens:
        return Tokens(request_tokens(request), limit or endpoint.output_limit)

    async with till.billing(ask.role, endpoint, size) as bill:
        limited = request.model_copy(update={"max_tokens": bill.affordable or limit})
        exchange, worked = exchange_for(link, replace(ask, request=limited)), True
        try:
            async with aclosing(exchange.run(stall_seconds)) as deltas:
                async for delta in deltas:
                    yield delta
        except ModelError:
            worked = bool(exchange.written)
            raise
        finally:
            if worked:
                _count(bill, exchange.tokens, ask, "".join(exchange.written))
    reply = exchange.reply()
    empty = not (reply.message.content.strip() or reply.message.calls or reply.truncated)
    if empty and ask.role == "chat":
        raise BadOutput(f"{endpoint.label} gave an empty answer. Try again, or ask another way.")
    yield reply


def _count(bill: Bill, reported: Tokens, ask: Ask, written: str) -> None:
    """Providers leave usage out, or report zeros, and a broken stream never gets to it."""
    bill.tokens = replace(
        reported,
        input=reported.input or request_tokens(ask.request),
        output=reported.output or estimate_tokens(written),
    )
    bill.estimated = bill.tokens != reported
