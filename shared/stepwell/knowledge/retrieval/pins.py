"""The prompt's `pinned` section: whole revisions, as passages that can be cited."""

import asyncio
from collections.abc import Iterator

from stepwell.knowledge.library.records import Document
from stepwell.knowledge.retrieval.exhibits import Exhibit, label, present
from stepwell.knowledge.retrieval.progress import Progress
from stepwell.knowledge.retrieval.prompts import prompt
from stepwell.knowledge.retrieval.reach import Reach
from stepwell.models.tokens import estimate_tokens
from stepwell.tasks.spec import Pin
from stepwell.tasks.turn import Turn

SMALL_TOKENS = 800
WIDEST_NUMBER = 99_999


async def pinned_section(reach: Reach, turn: Turn, limit: int) -> str:
    if not turn.spec.attachments.pins:
        return ""

    async def load(pin: Pin, document: Document) -> list[Exhibit]:
        chunks = await reach.library.documents.chunks(document, pin.revision)
        return Exhibit.of_chunks(chunks, document.id, pin.revision, document.path)

    progress = Progress(turn)
    pinned = await reach.pinned(turn)
    documents = [each for each in await asyncio.gather(*(load(*p) for p in pinned)) if each]
    parts, news = [prompt("pinned")], []
    if gone := len(turn.spec.attachments.pins) - len(pinned):
        news.append(f"{gone} of the pinned documents can no longer be read here.")
    room = min(limit, SMALL_TOKENS) if turn.profile.small else limit
    room -= estimate_tokens("\n\n".join([*parts, *news, ""]))
    for whole, shown in _shares(documents, room):
        parts.append(present(shown, turn.evidence))
        if len(shown) < len(whole):
            news.append(_cut(whole, len(shown)))
    if news and not turn.transcript.replies:
        progress.finished("pinned", " ".join(line.partition(" Say so")[0] for line in news))
    # What was left out comes first, where no limit can cut it off.
    return "\n\n".join(filter(None, [*news, *parts]))


def _shares(
    documents: list[list[Exhibit]], room: int
) -> Iterator[tuple[list[Exhibit], list[Exhibit]]]:
    """Each document and what fits of it. What a short one leaves of its share goes to the rest."""
    for done, whole in enumerate(sorted(documents, key=lambda each: sum(map(_cost, each)))):
        share = room // (len(documents) - done)
        spent = (
            0 if sum(map(_cost, whole)) <= share else estimate_tokens(_cut(whole, len(whole))) + 1
        )
        shown = []
        for exhibit in whole:
            if spent + _cost(exhibit) > share:
                break
            shown.append(exhibit)
            spent += _cost(exhibit)
        room -= spent
        yield whole, shown


def _cost(exhibit: Exhibit) -> int:
    return estimate_tokens(exhibit.written(WIDEST_NUMBER))


def _cut(whole: list[Exhibit], shown: int) -> str:
    return prompt("pinned_cut", shown=shown, total=len(whole), path=label(whole[0].source.path))
