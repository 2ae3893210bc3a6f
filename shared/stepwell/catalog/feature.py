"""Plugs catalogs into the task engine. A turn with none attached reads and loads nothing here."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from stepwell.catalog.advice import terms
from stepwell.catalog.advice.tools import CompareItems, ItemDetails, QueryCatalog, ShowCards
from stepwell.catalog.library.library import Library
from stepwell.tasks.registry import Briefing, Registry
from stepwell.tasks.sources import Answer
from stepwell.tasks.turn import Turn

if TYPE_CHECKING:
    from stepwell.catalog.advice.briefing import Briefer


class Advisor:
    def __init__(self, library: Library, briefer: Callable[[], "Briefer"]) -> None:
        self._library = library
        self._briefer = briefer

    def register(self, registry: Registry) -> None:
        registry.attachment_checks.append(self._library.catalogs.check)
        registry.preparers[terms.NAME] = self._prepare
        registry.reviewers.append(self._review)
        tools = (QueryCatalog, ItemDetails, CompareItems, ShowCards)
        registry.add_tools(*(tool(self._library) for tool in tools))

    async def _prepare(self, turn: Turn) -> Briefing | str:
        return await self._briefer().brief(turn) if turn.spec.attachments.catalogs else ""

    async def _review(self, turn: Turn, answer: Answer) -> Answer:
        if not turn.spec.attachments.catalogs:
            return answer
        from stepwell.catalog.advice.review import review

        return await review(self._library, turn, answer)
