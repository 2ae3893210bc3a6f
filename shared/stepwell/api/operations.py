"""Traces, the dashboard, trace export and the Prometheus endpoint."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import Field, StrictBool, StringConstraints

from stepwell.accounts.access import require_admin
from stepwell.accounts.spending import Month
from stepwell.api.bodies import Body
from stepwell.api.callers import Admin, App, Bearer, Caller, caller
from stepwell.operations.export.outbox import Attempt
from stepwell.operations.rollups.dashboard import Dashboard, Period, dashboard
from stepwell.operations.traces.reading import read_trace
from stepwell.operations.traces.spans import Trace
from stepwell.services.records import Value, now

router = APIRouter(prefix="/api", tags=["operations"])

LONGEST_TEXT = 4_000
EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"

HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
HeaderValue = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[ -~]+$")
]


class ExportForm(Body):
    url: str = Field(max_length=500)
    content: StrictBool = Field(False, description="Whether what people wrote is sent too.")
    headers: dict[HeaderName, HeaderValue] | None = Field(
        None, max_length=8, description="If absent, the saved ones stay."
    )


class ExportView(Value):
    url: str | None = None
    """Null while export is off."""
    content: bool = False
    header_names: tuple[str, ...] = ()
    last_attempt: Attempt | None = None


class TokenState(Value):
    created_at: datetime | None


class NewToken(Value):
    token: str


@router.get("/tasks/{task_id}/trace")
async def get_trace(app: App, user: Caller, task_id: str) -> Trace:
    """Long texts are cut short here. The task's steps have them whole."""
    task, _ = await app.tasks.open(user, task_id)
    return await read_trace(app.core.table, task, longest_text=LONGEST_TEXT)


@router.get("/operations/dashboard")
async def get_dashboard(app: App, admin: Admin, period: Period = "24h") -> Dashboard:
    currency = (await app.core.gateway.routing()).config.currency
    return await dashboard(app.operations.rollups, period, currency)


@router.get("/operations/export")
async def get_trace_export(app: App, admin: Admin) -> ExportView:
    if (receiver := await app.operations.receivers.current()) is None:
        return ExportView()
    attempt = await app.operations.outbox.last_attempt()
    return ExportView.model_validate(dict(receiver) | {"last_attempt": attempt})


@router.put("/operations/export")
async def set_trace_export(app: App, admin: Admin, form: ExportForm) -> ExportView:
    await app.operations.receivers.set(form.url, form.content, form.headers)
    return await get_trace_export(app, admin)


@router.delete("/operations/export", status_code=204)
async def stop_trace_export(app: App, admin: Admin) -> None:
    await app.operations.receivers.remove()


@router.post("/operations/export/test", status_code=204)
async def test_trace_export(app: App, admin: Admin) -> None:
    """Sends the saved receiver a request with no spans. A 503 says why it wasn't taken."""
    await app.operations.receivers.probe()


@router.get("/operations/scrape-token")
async def get_scrape_token(app: App, admin: Admin) -> TokenState:
    token = await app.operations.scraping.current()
    return TokenState(created_at=token.created_at if token else None)


@router.post("/operations/scrape-token", status_code=201)
async def renew_scrape_token(app: App, admin: Admin) -> NewToken:
    """The token opens `/api/metrics` and nothing else. It replaces the one before."""
    return NewToken(token=await app.operations.scraping.renew())


@router.delete("/operations/scrape-token", status_code=204)
async def revoke_scrape_token(app: App, admin: Admin) -> None:
    await app.operations.scraping.revoke()


async def _scraper(app: App, bearer: Bearer) -> None:
    if not (bearer and await app.operations.scraping.admits(bearer.credentials)):
        require_admin(await caller(app, bearer))


@router.get(
    "/metrics",
    dependencies=[Depends(_scraper)],
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}},
)
async def get_metrics(app: App) -> Response:
    """For Prometheus. It takes the scrape token, or an admin's key."""
    from stepwell.operations.prometheus import Exposition

    budgets = app.core.budgets
    exposition = Exposition(
        totals=await app.operations.rollups.ever(),
        budget=await budgets.of_instance(Month.current(), await budgets.limits()),
        overdue_tasks=sum(d.kind == "task" for d in await app.core.table.due(now(), lease=True)),
    )
    return Response(exposition.text(), media_type=EXPOSITION)
