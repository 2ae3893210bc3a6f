"""Admins' changes to endpoints, roles and prices. The next model call sees each one."""

import re
import secrets
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from stepwell.errors import Conflict, Invalid, NotFound
from stepwell.models.adapters.link import KEY_PATTERN
from stepwell.models.config import LOCAL_OCR, Routing, is_reserved, kind_for
from stepwell.models.endpoints import Endpoint, EndpointSpec
from stepwell.models.gateway import Gateway
from stepwell.models.messages import Role
from stepwell.models.prices import Price
from stepwell.models.probe import Probe, probe
from stepwell.services.table import until_accepted
from stepwell.services.writes import Put

MAX_ENDPOINTS = 50
LONGEST_KEY = 4096
_NAME = re.compile(r"\w[\w .-]{0,62}(?<! )")


class ModelAdmin:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def save_endpoint(self, name: str, spec: EndpointSpec, key: str | None) -> Routing:
        """A `key` of None keeps the stored one, and an empty one removes it."""
        _check_name(name)
        key = _checked(spec, key)
        # Under a new name, a key reaches every worker at once, and never meets the old address.
        key_name = f"endpoint-{secrets.token_hex(8)}" if key else None
        outdated: dict[str, str | None] = {}

        def edit(routing: Routing) -> None:
            old, endpoints = routing.endpoints.get(name), routing.config.endpoints
            if old is None and len(endpoints) >= MAX_ENDPOINTS:
                raise Invalid(f"There can be at most {MAX_ENDPOINTS} endpoints. Remove one first.")
            kept = _key_to_keep(old, spec) if key is None else key_name
            new = Endpoint(name=name, key_name=kept, **dict(spec))
            routing.config.endpoints = (
                tuple(new if e.name == name else e for e in endpoints) if old else (*endpoints, new)
            )
            for role in _roles_of(routing, name):
                _check_fit(new, role)
            outdated.clear()
            if old and old.key_name and old.key_name != kept:
                outdated[old.key_name] = None

        if key_name:
            await self._gateway.keyring.update({key_name: key})
        try:
            routing = await self._change(edit)
        except (Invalid, Conflict):
            if key_name:
                await self._gateway.keyring.update({key_name: None})
            raise
        if outdated:
            await self._gateway.keyring.update(outdated)
        return routing

    async def remove_endpoint(self, name: str) -> Routing:
        old = _find(await self._gateway.routing(), name)
        _check_name(name)

        def edit(routing: Routing) -> None:
            if roles := _roles_of(routing, name):
                raise Conflict(f"Take this endpoint out of its roles first: {', '.join(roles)}.")
            routing.config.endpoints = tuple(e for e in routing.config.endpoints if e.name != name)

        routing = await self._change(edit)
        if old.key_name:
            await self._gateway.keyring.update({old.key_name: None})
        return routing

    async def assign(self, role: Role, names: Sequence[str]) -> Routing:
        """No names puts the role back to its default."""

        def edit(routing: Routing) -> None:
            chain = [_find(routing, name) for name in names]
            for endpoint in chain:
                _check_fit(endpoint, role)
            if role == "embed" and len({endpoint.model for endpoint in chain}) > 1:
                raise Invalid(
                    "Vectors of two models can't mix, so a fallback needs the same model."
                )
            routing.config.roles[role] = tuple(dict.fromkeys(names))

        return await self._change(edit)

    async def set_prices(self, currency: str, prices: dict[str, Price]) -> Routing:
        def edit(routing: Routing) -> None:
            routing.config.currency, routing.config.prices = currency, prices

        return await self._change(edit)

    async def test(self, name: str, draft: EndpointSpec | None, key: str | None) -> Probe:
        """Tries the endpoint as it is stored, or as `draft` would make it."""
        routing = await self._gateway.routing()
        if draft is None:
            endpoint = _find(routing, name)
        else:
            key = _checked(draft, key)
            old = None if is_reserved(name) else routing.endpoints.get(name)
            key_name = _key_to_keep(old, draft) if key is None else "draft" if key else None
            endpoint = Endpoint(name=name, key_name=key_name, **dict(draft))
        if key is None and endpoint.key_name:
            key = await self._gateway.keyring.get(endpoint.key_name)
        return await probe(endpoint, key)

    async def _change(self, edit: Callable[[Routing], None]) -> Routing:
        async def attempt() -> Routing:
            before = await self._gateway.routing()
            known = before.budget_problem()
            edit(before)
            after = Routing(before.config, self._gateway.settings)
            # A problem that a restart brought must not block the changes that mend it.
            if after.config.budgeted and not known and (problem := after.budget_problem()):
                raise Conflict(f"{problem} Or remove the budgets first.")
            await self._gateway.table.write(Put(after.config))
            return after

        return await until_accepted(attempt)


def _find(routing: Routing, name: str) -> Endpoint:
    if name not in routing.endpoints:
        raise NotFound("endpoint")
    return routing.endpoints[name]


def _roles_of(routing: Routing, name: str) -> list[Role]:
    return [role for role, names in routing.config.roles.items() if name in names]


def _check_name(name: str) -> None:
    if is_reserved(name):
        raise Invalid(
            'Endpoints named "default" or "local" come from how Stepwell was started, '
            "and can't be changed here. Add one under another name."
        )
    if not _NAME.fullmatch(name):
        raise Invalid("An endpoint's name is up to 63 letters, digits, spaces, dots and hyphens.")


def _check_fit(endpoint: Endpoint, role: Role) -> None:
    blind = role == "vision" and not endpoint.images
    only_reads = endpoint.name == LOCAL_OCR and role != "vision"
    if endpoint.kind != kind_for(role) or blind or only_reads:
        raise Invalid(f"{endpoint.label} is the wrong kind of model for the {role} role.")


def _checked(spec: EndpointSpec, key: str | None) -> str | None:
    """Checks the address and the key, and returns the key without the space around it."""
    try:
        parts = urlsplit(spec.url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", spec.url.strip()):
        raise Invalid("The URL must look like https://host/v1.")
    if "@" in parts.netloc or re.search(r"key|token|secret", parts.query, re.I):
        raise Invalid("Put the key in its own field, not in the URL, where others would see it.")
    key = key and key.strip()
    if key and (len(key) > LONGEST_KEY or not KEY_PATTERN.fullmatch(key)):
        raise Invalid("That doesn't look like a key: it has a space or an unusual character.")
    return key


def _key_to_keep(old: Endpoint | None, spec: EndpointSpec) -> str | None:
    if old and old.key_name and old.origin != spec.origin:
        raise Invalid(
            "The stored key is only ever sent to the address that it was given for. "
            "Enter the key for the new address, or an empty one if it needs none."
        )
    return old.key_name if old else None
