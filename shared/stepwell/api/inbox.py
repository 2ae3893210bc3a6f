"""The caller's inbox and webhook."""

from fastapi import APIRouter, Request
from pydantic import Field

from stepwell.api.bodies import Body
from stepwell.api.callers import App, Caller
from stepwell.schedules.inbox import COUNTED, InboxItem
from stepwell.schedules.webhook import Delivery
from stepwell.services.records import Page, Value

router = APIRouter(prefix="/api/inbox", tags=["inbox"])


class Unread(Value):
    count: int
    capped: bool
    """Whether there may be more."""


class NewWebhook(Body):
    url: str = Field(max_length=2_000)


class WebhookView(Value):
    host: str | None = None
    """There is none if no webhook is set."""
    last: Delivery | None = None


class CreatedWebhook(WebhookView):
    secret: str


@router.get("")
async def list_inbox(app: App, user: Caller, cursor: str | None = None) -> Page[InboxItem]:
    """Newest first. A page may be empty and have a next."""
    return await app.schedules.inbox.page(user, cursor)


@router.get("/unread")
async def count_unread(app: App, user: Caller) -> Unread:
    count = await app.schedules.inbox.unread(user)
    return Unread(count=count, capped=count == COUNTED)


@router.post("/read", status_code=204)
async def mark_inbox_read(app: App, user: Caller) -> None:
    await app.schedules.inbox.mark_all_read(user)


@router.get("/webhook")
async def get_webhook(app: App, user: Caller) -> WebhookView:
    webhook = await app.schedules.webhooks.of(user.id)
    return WebhookView(host=webhook.host, last=webhook.last) if webhook else WebhookView()


@router.put("/webhook")
async def set_webhook(app: App, user: Caller, body: NewWebhook, request: Request) -> CreatedWebhook:
    """The secret that signs deliveries is shown this once."""
    webhook = await app.schedules.webhooks.set(user, body.url.strip(), str(request.base_url))
    return CreatedWebhook(host=webhook.host, secret=webhook.secret)


@router.delete("/webhook", status_code=204)
async def remove_webhook(app: App, user: Caller) -> None:
    await app.schedules.webhooks.remove(user)


@router.post("/webhook/test")
async def test_webhook(app: App, user: Caller) -> Delivery:
    return await app.schedules.webhooks.test(user)


@router.post("/{notice_id}/read", status_code=204)
async def mark_notice_read(app: App, user: Caller, notice_id: str) -> None:
    await app.schedules.inbox.mark_read(user, notice_id)


@router.delete("/{notice_id}", status_code=204)
async def dismiss_notice(app: App, user: Caller, notice_id: str) -> None:
    await app.schedules.inbox.dismiss(user, notice_id)
