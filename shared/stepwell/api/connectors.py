"""The private hosts that Stepwell may reach."""

from fastapi import APIRouter
from pydantic import Field

from stepwell.api.bodies import Body
from stepwell.api.callers import Admin, App
from stepwell.connectors.addresses import AllowedHosts, HostRule

router = APIRouter(prefix="/api", tags=["connectors"])


class HostList(Body):
    hosts: list[HostRule] = Field(max_length=200)


@router.get("/allowed-hosts")
async def get_allowed_hosts(app: App, _: Admin) -> AllowedHosts:
    return await app.connectors.guard.allowed()


@router.put("/allowed-hosts")
async def set_allowed_hosts(app: App, _: Admin, body: HostList) -> AllowedHosts:
    """Loopback, private and link-local addresses are refused for any host that isn't listed."""
    return await app.connectors.guard.allow(body.hosts)
