"""Plugs knowledge into the task engine."""

from functools import partial

from stepwell.knowledge.library.library import Library
from stepwell.knowledge.retrieval import first_search
from stepwell.knowledge.retrieval.pins import pinned_section
from stepwell.knowledge.retrieval.reach import Reach
from stepwell.knowledge.retrieval.retriever import Retriever
from stepwell.knowledge.retrieval.verification import verify
from stepwell.knowledge.search.searcher import Searcher
from stepwell.knowledge.tools.listing import ListDocuments
from stepwell.knowledge.tools.reading import ReadDocument
from stepwell.knowledge.tools.review.tool import ReviewDocuments
from stepwell.knowledge.tools.search import AskKnowledge, SearchKnowledge
from stepwell.tasks.registry import Registry


def register(registry: Registry, library: Library, searcher: Searcher) -> None:
    reach = Reach(library)
    retriever = Retriever(reach, searcher)
    registry.attachment_checks.append(reach.check)
    registry.sections.append(("pinned", partial(pinned_section, reach)))
    registry.preparers[first_search.NAME] = partial(first_search.first_search, retriever)
    registry.reviewers.append(partial(verify, reach))
    registry.add_tools(
        SearchKnowledge(retriever),
        AskKnowledge(reach),
        ListDocuments(reach),
        ReadDocument(reach),
        ReviewDocuments(reach),
    )
