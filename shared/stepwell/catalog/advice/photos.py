"""Finds the item in a photo in two ways, and trusts the result only where they agree."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from stepwell.catalog.advice.stock import Entry, Stock
from stepwell.catalog.library.store import Unpacked
from stepwell.catalog.tables.vectors import Vectors
from stepwell.catalog.values.words import spaced_words
from stepwell.errors import NotFound
from stepwell.models.errors import ModelError
from stepwell.models.messages import ChatRequest, Image, UserMessage
from stepwell.services.blobs import Blobs
from stepwell.services.telemetry import log
from stepwell.tasks.events import Glimpse, RetrievalEvent
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

CANDIDATES = 3
WORDED = 8
"""A description fits several items, so it agrees with a look that is anywhere among its best."""
MARGIN = 0.01


@dataclass(frozen=True)
class Look:
    entry: Entry
    cosine: float
    is_strong: bool


@dataclass(frozen=True)
class Sighting:
    entries: Sequence[Entry]
    doubt: str | None = None


class Photos:
    def __init__(self, blobs: Blobs) -> None:
        self._vectors = Unpacked(blobs, Vectors.unpack)

    async def identify(self, turn: Turn, stocks: Sequence[Stock]) -> list[Sighting]:
        return await asyncio.gather(
            *(self._identify(turn, stocks, i) for i in turn.question.images)
        )

    async def _identify(self, turn: Turn, stocks: Sequence[Stock], photo: Image) -> Sighting:
        began = time.monotonic()
        looks, description = await asyncio.gather(
            self._looks(turn, stocks, photo), _describe(turn, photo)
        )
        worded = [
            entry
            for stock in stocks
            for entry in stock.entries(stock.select(prefer=description).best_worded(WORDED))
        ]
        sighting = judge(looks, description, worded)
        cosines = {look.entry.id: look.cosine for look in looks}
        turn.emit(
            RetrievalEvent(
                step="photo",
                ms=round((time.monotonic() - began) * 1000),
                detail=sighting.doubt or "matched",
                queries=(description,) if description else (),
                evidence=tuple(
                    Glimpse(path=e.id, excerpt=e.item.title, score=cosines.get(e.id))
                    for e in sighting.entries
                ),
            )
        )
        return sighting

    async def _looks(self, turn: Turn, stocks: Sequence[Stock], photo: Image) -> list[Look]:
        looks: list[Look] = []
        for stock in stocks:
            search, gallery = stock.catalog.photo_search, stock.catalog.gallery
            if not (search and gallery):
                continue
            try:
                vector = await turn.models.embed_image(gallery.embedder, photo, "query")
                vectors = await self._vectors.get(stock.catalog.id, gallery.blob)
            except (ModelError, NotFound) as error:
                log.warning("A photo could not be compared", cause=type(error).__name__)
                continue
            looks += [
                Look(Entry(stock, item), cosine, cosine >= search.threshold)
                for number, cosine in vectors.nearest(vector, CANDIDATES)
                if (item := stock.rows.item(number))
            ]
        return sorted(looks, key=lambda look: -look.cosine)[:CANDIDATES]


def judge(looks: Sequence[Look], description: str, worded: Sequence[Entry]) -> Sighting:
    """`looks` are the nearest pictures, and `worded` the items that the description fits best."""
    read = spaced_words(description)
    named = [entry for entry in worded if spaced_words(entry.item.title) in read]
    longest = max((len(entry.item.title) for entry in named), default=0)
    named = [entry for entry in named if len(entry.item.title) == longest]
    both = {entry.id: entry for entry in (*(k.entry for k in looks), *worded[:CANDIDATES])}
    candidates = list(both.values())
    if not looks:
        cause = "no picture could be compared with it, and no item's name can be read in it"
        return Sighting(named) if len(named) == 1 else Sighting(candidates, cause)
    best = looks[0]
    if not best.is_strong:
        return Sighting(candidates, "no picture in the catalog is much like it")
    if description and best.entry.id not in {entry.id for entry in named or worded}:
        return Sighting(candidates, "it looks like one item, but its description fits others")
    if len(looks) > 1 and best.cosine - looks[1].cosine < MARGIN and len(named) != 1:
        return Sighting(candidates, "several items look the same")
    return Sighting([best.entry])


async def _describe(turn: Turn, photo: Image) -> str:
    message = UserMessage(content=prompt(__package__, "describe"), images=(photo,))
    try:
        return await turn.models.complete(
            "vision", ChatRequest(messages=(message,), max_tokens=200)
        )
    except ModelError as error:
        log.warning("A photo could not be described", cause=type(error).__name__)
        return ""
