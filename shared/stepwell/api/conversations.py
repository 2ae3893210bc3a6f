"""Conversations."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from stepwell.accounts.access import Access, Right
from stepwell.api.bodies import Body, Id
from stepwell.api.callers import App, Caller
from stepwell.errors import NotFound
from stepwell.services.records import Page
from stepwell.tasks.conversation import Conversation
from stepwell.tasks.spec import DEFAULT_EXPERT, Attachments, Pin

router = APIRouter(prefix="/api/conversations", tags=["conversations"])

Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class Attaching(Body):
    collections: tuple[Id, ...] = Field(default=(), max_length=20)
    pins: tuple[Pin, ...] = Field(default=(), max_length=20)
    retrieval_mode: Literal["fast", "deep"] | None = None

    def applied_to(self, attachments: Attachments) -> Attachments:
        given = self.model_fields_set & Attachments.model_fields.keys()
        return attachments.model_copy(update={name: getattr(self, name) for name in given})


class NewConversation(Attaching):
    title: Title | None = None
    expert: str | None = None
    catalogs: tuple[Id, ...] = ()


class ConversationChange(Attaching):
    """Only the fields that are sent change."""

    title: Title | None = None
    members: tuple[Id, ...] | None = Field(default=None, max_length=100)

    def apply(self, conversation: Conversation) -> None:
        conversation.attachments = self.applied_to(conversation.attachments)
        if self.title is not None:
            conversation.title = self.title
        if self.members is not None:
            conversation.access = Access(owner=conversation.access.owner, writers=self.members)


class ConversationView(Attachments):
    id: str
    title: str
    expert: str
    owner_id: str
    members: tuple[str, ...]
    """Those it is shared with, besides the owner."""
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        owner, *members = conversation.access.members
        shown = conversation.model_dump(
            include={"id", "title", "expert", "created_at", "updated_at"}
        )
        return cls(
            **shown, **dict(conversation.attachments), owner_id=owner, members=tuple(members)
        )


@router.post("", status_code=201)
async def create_conversation(
    app: App, user: Caller, body: NewConversation | None = None
) -> ConversationView:
    body = body or NewConversation()
    if body.expert not in (None, DEFAULT_EXPERT):
        raise NotFound("expert")
    if body.catalogs:
        raise NotFound("catalog")
    attachments = body.applied_to(Attachments())
    return ConversationView.of(await app.conversations.create(user, body.title or "", attachments))


@router.get("")
async def list_conversations(
    app: App, user: Caller, cursor: str | None = None
) -> Page[ConversationView]:
    page = await app.conversations.page(user, cursor)
    return Page(items=[ConversationView.of(item) for item in page.items], next=page.next)


@router.get("/{conversation_id}")
async def get_conversation(app: App, user: Caller, conversation_id: str) -> ConversationView:
    return ConversationView.of(await app.conversations.open(user, conversation_id, Right.READ))


@router.patch("/{conversation_id}")
async def change_conversation(
    app: App, user: Caller, conversation_id: str, body: ConversationChange
) -> ConversationView:
    return ConversationView.of(await app.conversations.change(user, conversation_id, body.apply))


@router.delete("/{conversation_id}", status_code=204)
async def delete_conversation(app: App, user: Caller, conversation_id: str) -> None:
    await app.tasks.delete_conversation(user, conversation_id)
