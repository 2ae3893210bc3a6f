"""What is remembered about the caller. No route reaches another user's memory."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import StrictBool, StringConstraints

from stepwell.accounts.access import Right
from stepwell.api.bodies import Body
from stepwell.api.callers import App, Caller
from stepwell.api.downloads import attachment
from stepwell.memory.dossier import Everything, FactView, Learned, PartLine
from stepwell.memory.records import Fact, FactText
from stepwell.memory.summaries import ConversationSummary
from stepwell.services.records import Page

router = APIRouter(prefix="/api/memory", tags=["memory"])


class MemorySettings(Body):
    enabled: StrictBool


class NewFact(Body):
    text: FactText
    pinned: bool = False


class FactChange(Body):
    text: FactText | None = None
    pinned: bool | None = None


class SummaryChange(Body):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4_000)]


@router.get("")
async def get_memory_settings(app: App, user: Caller) -> MemorySettings:
    return MemorySettings(enabled=(await app.memory.facts.load(user.id)).ledger.enabled)


@router.patch("")
async def switch_memory(app: App, user: Caller, body: MemorySettings) -> MemorySettings:
    """While it is off nothing is recalled or added by the agent, and nothing is lost."""
    await app.memory.facts.switch(user.id, enabled=body.enabled)
    return body


@router.delete("", status_code=204)
async def clear_memory(app: App, user: Caller) -> None:
    await app.memory.dossier.clear(user)


@router.get("/export")
async def export_memory(app: App, user: Caller, response: Response) -> Everything:
    response.headers.update(attachment("memory.json"))
    return await app.memory.dossier.export(user)


@router.get("/conversations/{conversation_id}")
async def get_learned(app: App, user: Caller, conversation_id: str) -> Learned:
    """What the caller's memory holds from this conversation."""
    await app.conversations.open(user, conversation_id, Right.READ)
    return await app.memory.dossier.learned(user, conversation_id)


@router.get("/facts")
async def list_facts(
    app: App, user: Caller, cursor: str | None = None, q: Annotated[str, Query(max_length=200)] = ""
) -> Page[FactView]:
    page = await app.memory.facts.page(user.id, cursor, q)
    return Page(items=list(map(FactView.of, page.items)), next=page.next)


@router.post("/facts", status_code=201)
async def add_fact(app: App, user: Caller, body: NewFact) -> FactView:
    return FactView.of(await app.memory.facts.add(Fact(user_id=user.id, **dict(body))))


@router.patch("/facts/{fact_id}")
async def change_fact(app: App, user: Caller, fact_id: str, body: FactChange) -> FactView:
    return FactView.of(await app.memory.facts.change(user.id, fact_id, body.text, body.pinned))


@router.delete("/facts/{fact_id}", status_code=204)
async def forget_fact(app: App, user: Caller, fact_id: str) -> None:
    await app.memory.facts.forget(user.id, fact_id)


@router.get("/suggestions")
async def list_suggestions(app: App, user: Caller, cursor: str | None = None) -> Page[FactView]:
    """What the agent wanted to remember after it had read documents or tool output."""
    page = await app.memory.facts.suggestions(user.id, cursor)
    return Page(items=list(map(FactView.of, page.items)), next=page.next)


@router.post("/suggestions/{suggestion_id}/keep", status_code=201)
async def keep_suggestion(app: App, user: Caller, suggestion_id: str) -> FactView:
    return FactView.of(await app.memory.facts.keep(user.id, suggestion_id))


@router.delete("/suggestions/{suggestion_id}", status_code=204)
async def discard_suggestion(app: App, user: Caller, suggestion_id: str) -> None:
    await app.memory.facts.discard(user.id, suggestion_id)


@router.get("/summaries")
async def list_summaries(
    app: App, user: Caller, cursor: str | None = None
) -> Page[ConversationSummary]:
    return await app.memory.summaries.page(user, cursor)


@router.put("/summaries/{conversation_id}", status_code=204)
async def rewrite_summary(
    app: App, user: Caller, conversation_id: str, body: SummaryChange
) -> None:
    await app.memory.summaries.rewrite(user, conversation_id, body.text)


@router.delete("/summaries/{conversation_id}", status_code=204)
async def forget_summary(app: App, user: Caller, conversation_id: str) -> None:
    await app.memory.summaries.forget(user, conversation_id)


@router.get("/parts")
async def list_part_lines(app: App, user: Caller) -> Page[PartLine]:
    """What other features keep about the caller, such as their preferences in a catalog."""
    return Page(items=await app.memory.dossier.lines(user), next=None)


@router.delete("/parts/{part}", status_code=204)
async def forget_part_line(app: App, user: Caller, part: str, line_id: str) -> None:
    await app.memory.dossier.forget_line(user, part, line_id)
