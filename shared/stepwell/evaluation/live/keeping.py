"""Saves a good answer to a collection, as a person has reviewed it, with its sources."""

import re

from stepwell.accounts.access import Right
from stepwell.accounts.users import User
from stepwell.errors import Conflict
from stepwell.knowledge.citations.marks import find_marks
from stepwell.knowledge.library.intake import Incoming, normal_path
from stepwell.knowledge.library.library import Library
from stepwell.knowledge.library.records import Collection, Document, collection_id_of
from stepwell.services.records import now
from stepwell.tasks.sources import Citation
from stepwell.tasks.task import Task


async def keep_answer(
    library: Library, user: User, task: Task, collection_id: str, title: str, text: str
) -> Document:
    """Saving the same task under the same title again adds a revision."""
    if task.status != "completed":
        raise Conflict("Only a completed answer can be saved.")
    collection = await library.collections.get(user, collection_id, Right.WRITE)
    await _check_audience(library, collection, task.answer.citations)
    title = " ".join(title.split())
    name = re.sub(r"[^\w ]+", "", title)[:60].strip() or "answer"
    markdown = _written(title, text, task.answer.citations, user)
    file = Incoming.of(normal_path(f"answers/{name} ({task.id[-6:]}).md"), markdown.encode())
    [document] = await library.intake.add(collection, user.id, [file])
    return document


async def _check_audience(
    library: Library, target: Collection, citations: tuple[Citation, ...]
) -> None:
    homes = {collection_id_of(each.document_id) for each in citations if each.document_id}
    for home in await library.collections.load_many(homes):
        if not home.access.admits(target.access):
            raise Conflict(
                f"This answer quotes {home.name}, which not every reader of {target.name} may "
                "read. Share that with them first, or choose another collection."
            )


def _written(title: str, text: str, citations: tuple[Citation, ...], reviewer: User) -> str:
    known = {citation.n for citation in citations}
    sources = list(map(_listed, citations))
    parts = [
        f"# {title}",
        "\n".join(_spelled_out(line, known) for line in text.strip().splitlines()),
        f"*Written by an assistant, and reviewed by {reviewer.name} on {now():%Y-%m-%d}.*",
        *(["## Sources", "\n".join(sources)] if sources else []),
    ]
    return "\n\n".join(parts) + "\n"


def _listed(citation: Citation) -> str:
    page = f", page {citation.page}" if citation.page else ""
    return f"- Source {citation.n}: {citation.path}{page}: {' '.join(citation.quote.split())}"


def _spelled_out(line: str, known: set[int]) -> str:
    """A later answer that quoted `[1]` from this one would seem to cite its own first source."""
    for marks in reversed(find_marks(line, known)):
        if known.issuperset(marks.numbers):
            named = ", ".join(map(str, marks.numbers))
            line = f"{line[: marks.start].rstrip()} (see source {named}){line[marks.end :]}"
    return line
