"""Model settings: endpoints, roles and prices. Keys go in and never come out."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter
from pydantic import ConfigDict, Field, SecretStr, StringConstraints

from stepwell.api.bodies import Body
from stepwell.api.callers import Admin, App, Caller
from stepwell.models.admin import ModelAdmin
from stepwell.models.config import ROLES, Routing
from stepwell.models.endpoints import Endpoint, EndpointSpec, Source
from stepwell.models.messages import Role
from stepwell.models.prices import Price
from stepwell.models.probe import Probe
from stepwell.services.records import Value

router = APIRouter(prefix="/api", tags=["models"])

Currency = Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)]


class EndpointForm(EndpointSpec):
    model_config = ConfigDict(extra="forbid", defer_build=False)

    key: SecretStr | None = None
    """Absent keeps the stored key, unless the host changes. Empty removes it."""

    def parts(self) -> tuple[EndpointSpec, str | None]:
        spec = EndpointSpec(**self.model_dump(exclude={"key"}))
        return spec, None if self.key is None else self.key.get_secret_value()


class EndpointView(EndpointSpec):
    name: str
    source: Source
    has_key: bool


class RoleView(Value):
    role: Role
    assigned: list[str]
    """The chain that an admin set. Empty means the default."""
    effective: list[str]
    """The endpoints that serve the role now, in order."""


class RoleForm(Body):
    endpoints: list[str] = Field(max_length=10)


class PriceList(Body):
    currency: Currency
    prices: dict[Annotated[str, Field(max_length=300)], Price] = Field(max_length=200)
    """By model name, for a million tokens."""


class ModelSettings(PriceList):
    endpoints: list[EndpointView]
    roles: list[RoleView]


class AnsweringModel(Value):
    name: str | None
    """Absent if no model is set yet."""
    local: bool
    small: bool
    currency: str


@router.get("/model")
async def answering_model(app: App, user: Caller) -> AnsweringModel:
    """Which model answers in chat."""
    routing = await app.core.gateway.routing()
    first = next(iter(routing.chain("chat")), None)
    return AnsweringModel(
        name=first.model if first else None,
        local=bool(first and first.source == "local"),
        small=bool(first and first.small),
        currency=routing.config.currency,
    )


@router.get("/models")
async def model_settings(app: App, admin: Admin) -> ModelSettings:
    return await _view(app, await app.core.gateway.routing())


@router.put("/models/endpoints/{name}")
async def save_endpoint(name: str, form: EndpointForm, app: App, admin: Admin) -> ModelSettings:
    return await _view(app, await ModelAdmin(app.core.gateway).save_endpoint(name, *form.parts()))


@router.delete("/models/endpoints/{name}")
async def remove_endpoint(name: str, app: App, admin: Admin) -> ModelSettings:
    return await _view(app, await ModelAdmin(app.core.gateway).remove_endpoint(name))


@router.post("/models/endpoints/{name}/test")
async def test_endpoint(
    name: str, app: App, admin: Admin, form: EndpointForm | None = None
) -> Probe:
    """Sends one tiny request to the stored endpoint or, given a form, to that without saving it."""
    draft, key = form.parts() if form else (None, None)
    return await ModelAdmin(app.core.gateway).test(name, draft, key)


@router.put("/models/roles/{role}")
async def assign_role(role: Role, form: RoleForm, app: App, admin: Admin) -> ModelSettings:
    """Sets a role's endpoint and its fallbacks. An empty list restores the default."""
    return await _view(app, await ModelAdmin(app.core.gateway).assign(role, form.endpoints))


@router.put("/models/prices")
async def set_prices(form: PriceList, app: App, admin: Admin) -> ModelSettings:
    """Replaces all prices. Changing the currency converts nothing."""
    routing = await ModelAdmin(app.core.gateway).set_prices(form.currency, form.prices)
    return await _view(app, routing)


async def _view(app: App, routing: Routing) -> ModelSettings:
    roles = [
        RoleView(
            role=role,
            assigned=list(routing.config.roles.get(role, ())),
            effective=[endpoint.name for endpoint in routing.chain(role)],
        )
        for role in ROLES
    ]
    return ModelSettings(
        currency=routing.config.currency,
        prices=routing.config.prices,
        endpoints=[await _endpoint_view(app, endpoint) for endpoint in routing.endpoints.values()],
        roles=roles,
    )


async def _endpoint_view(app: App, endpoint: Endpoint) -> EndpointView:
    fields = endpoint.model_dump(exclude={"key_name"})
    if endpoint.source != "admin":
        # Nothing has checked that this address holds no password.
        fields["url"] = endpoint.origin + urlsplit(endpoint.url).path
    has_key = bool(endpoint.key_name and await app.core.keyring.get(endpoint.key_name))
    return EndpointView(**fields, has_key=has_key)
