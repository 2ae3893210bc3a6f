"""Sending messages, and reading a conversation back."""

import base64
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import AfterValidator, Field

from stepwell.accounts.access import Right
from stepwell.api.bodies import Body, Id
from stepwell.api.callers import App, Caller
from stepwell.api.tasks import Accepted, EventsUrl, IdempotencyKey
from stepwell.models.messages import Image, UserMessage
from stepwell.services.records import Page, Value
from stepwell.tasks.conversations import Exchange
from stepwell.tasks.events import Exhibit, Spent, Status
from stepwell.tasks.sources import Citation

router = APIRouter(prefix="/api/conversations/{conversation_id}/messages", tags=["conversations"])


def decodable(image: Image) -> Image:
    if not base64.b64decode(image.data, validate=True):
        raise ValueError("The image is empty")
    return image


class NewMessage(Body):
    content: str = Field(max_length=2_000_000)
    images: tuple[Annotated[Image, AfterValidator(decodable)], ...] = Field((), max_length=8)
    replaces: Id | None = Field(None, description="To edit and resend: the old message's task.")


class MessageView(Value):
    id: str
    role: Literal["user", "assistant"]
    content: str
    task_id: str
    status: Status
    author_id: str
    created_at: datetime
    image_count: int = 0
    citations: tuple[Citation, ...] = ()
    exhibits: tuple[Exhibit, ...] = ()
    usage: Spent | None = None
    error: str | None = None


@router.post("", status_code=202)
async def send_message(
    app: App,
    user: Caller,
    conversation_id: str,
    body: NewMessage,
    events_url: EventsUrl,
    idempotency_key: IdempotencyKey = None,
) -> Accepted:
    message = UserMessage(content=body.content, images=body.images)
    task = await app.tasks.send(
        user, conversation_id, message, idempotency_key=idempotency_key, replaces=body.replaces
    )
    return Accepted(task_id=task.id, events_url=events_url(task.id))


@router.get("")
async def list_messages(
    app: App,
    user: Caller,
    conversation_id: str,
    cursor: str | None = None,
    order: Literal["oldest", "newest"] = "oldest",
) -> Page[MessageView]:
    """A turn has an assistant message once its task is at rest with some text."""
    conversation = await app.conversations.open(user, conversation_id, Right.READ)
    backward = order == "newest"
    page = await app.conversations.exchanges(conversation, cursor, newest_first=backward)
    turns = [list(_messages_of(exchange))[:: -1 if backward else 1] for exchange in page.items]
    return Page(items=[message for turn in turns for message in turn], next=page.next)


def _messages_of(exchange: Exchange) -> Iterator[MessageView]:
    question, task = exchange
    asked = MessageView(
        id=f"{task.id}-user",
        role="user",
        content=question.content,
        task_id=task.id,
        status=task.status,
        author_id=question.author_id,
        created_at=question.created_at,
        image_count=question.image_count,
        error=task.error,
    )
    yield asked
    if task.ended_at and task.answer.text:
        yield MessageView(
            id=f"{task.id}-assistant",
            role="assistant",
            content=task.answer.text,
            task_id=task.id,
            status=task.status,
            author_id=question.author_id,
            created_at=task.ended_at,
            citations=task.answer.citations,
            exhibits=task.exhibits,
            usage=task.usage,
            error=task.error,
        )
