"""Before the model's first round: read the intent, and look up what it calls for."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence

from stepwell.catalog.advice.intent import has_just_asked, read_intent
from stepwell.catalog.advice.listing import Listing
from stepwell.catalog.advice.outline import outline
from stepwell.catalog.advice.photos import Photos, Sighting
from stepwell.catalog.advice.routing import filters_for, route_for, stock_for
from stepwell.catalog.advice.stock import Stock, stocks_of
from stepwell.catalog.advice.terms import Terms
from stepwell.catalog.library.library import Library
from stepwell.catalog.profile.profiles import Profiles
from stepwell.errors import Invalid
from stepwell.knowledge.retrieval import first_search
from stepwell.tasks.cards import IntentEvent, Slots
from stepwell.tasks.registry import Briefing
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt


class Briefer:
    def __init__(
        self, library: Library, profiles: Profiles, may_remember: Callable[[Turn], Awaitable[bool]]
    ) -> None:
        self._library = library
        self._profiles = profiles
        self._may_remember = may_remember
        self._photos = Photos(library.blobs)

    async def brief(self, turn: Turn) -> Briefing | str:
        attached = await stocks_of(self._library, turn)
        if not (stocks := [stock for stock in attached if len(stock.rows)]):
            return "\n".join(prompt(__package__, "empty", name=s.catalog.name) for s in attached)
        terms, sightings = await asyncio.gather(
            self._terms(turn, stocks), self._photos.identify(turn, stocks)
        )
        unsure = any(sighting.doubt for sighting in sightings)
        terms = terms.model_copy(update={"photo_unsure": unsure})
        route = terms.route
        listing = Listing(turn, terms)
        findings = [_of_photo(listing, sighting) for sighting in sightings]
        # "What is this?" is about the photo, and a list of everything would only mislead.
        if not (sightings and route == "filter" and not terms.stated):
            findings += _findings(listing, terms, stocks)
        searched = route not in ("documents", None)
        text = _written(turn, stocks, findings, searched=searched)
        # A search of the documents comes next, and ends with the same line.
        is_last = searched or not turn.spec.attachments.collections
        return Briefing(
            text=prompt(__package__, "message", briefing=text) if text and is_last else text,
            data=terms.model_dump(mode="json"),
            skips=(first_search.NAME,) if searched else (),
        )

    async def _terms(self, turn: Turn, stocks: Sequence[Stock]) -> Terms:
        began = time.monotonic()
        if (said := await read_intent(turn, stocks)) is None:
            return Terms()
        stock, slots = stock_for(said, stocks), said
        if said.kind == "recommend" and turn.spec.effects and await self._may_remember(turn):
            slots = await self._profiles.consult(turn, stock.catalog, said)
        intent = IntentEvent(
            **dict(slots),
            route=route_for(slots, may_ask=not has_just_asked(turn) and not turn.question.images),
            from_profile=tuple(name for name, value in slots if value != getattr(said, name)),
            ms=round((time.monotonic() - began) * 1000),
        )
        turn.emit(intent)
        # Whoever names two items may well compare across categories.
        asked = said.model_copy(update={"category": None}) if intent.route == "items" else said
        stated = tuple(filters_for(asked, stock).where)
        return Terms(intent=intent, catalog_id=stock.catalog.id, stated=stated)


def _findings(listing: Listing, terms: Terms, stocks: Sequence[Stock]) -> Iterator[str]:
    intent = terms.intent
    if intent is None or intent.route == "documents":
        yield prompt(__package__, "unsearched")
    elif intent.route == "clarify":
        yield prompt(__package__, "clarify", question=intent.clarify)
    elif intent.route != "none":
        yield from (listing.named(stocks, name) for name in intent.items)
    if intent and intent.route == "filter":
        [stock] = (each for each in stocks if each.catalog.id == terms.catalog_id)
        yield from _filtered(listing, intent, stock)
        if intent.from_profile:
            filled = intent.model_dump_json(include=set(intent.from_profile), exclude_none=True)
            yield prompt(__package__, "from_profile", slots=filled)


def _filtered(listing: Listing, slots: Slots, stock: Stock) -> Iterator[str]:
    filters = filters_for(slots, stock)
    prefer = " ".join([*slots.preferences, slots.category or ""])
    try:
        selection = stock.select(filters.where, order_by=slots.order_by, prefer=prefer)
        yield listing.matches(stock, selection)
    except Invalid as error:
        filters.unchecked.append(f"the order. {error}")
        yield listing.matches(stock, stock.select(filters.where, prefer=prefer))
    yield from (prompt(__package__, "unchecked", cause=cause) for cause in filters.unchecked)


def _of_photo(listing: Listing, sighting: Sighting) -> str:
    head = prompt(
        __package__, "photo_unsure" if sighting.doubt else "photo_sure", cause=sighting.doubt
    )
    return listing.rows(head, sighting.entries)


def _written(turn: Turn, stocks: Sequence[Stock], findings: list[str], *, searched: bool) -> str:
    if not findings:
        return ""
    found, small = "\n\n".join(findings), turn.profile.small
    if small and searched:
        return prompt(__package__, "briefing_small", findings=found)
    described = outline(stocks, brief=small)
    if small:
        return f"{described}\n\n{found}"
    return prompt(__package__, "briefing", outline=described, findings=found)
