"""Users."""

from fastapi import APIRouter

from stepwell.accounts.users import User, UserRole
from stepwell.api.bodies import Body, Name
from stepwell.api.callers import Admin, App, Caller
from stepwell.services.records import Page, Value

router = APIRouter(prefix="/api", tags=["users"])


class NewUser(Body):
    name: Name
    role: UserRole = "member"


class CreatedUser(Value):
    id: str
    name: str
    role: UserRole
    api_key: str


@router.get("/me")
async def me(user: Caller) -> User:
    return user


@router.get("/users")
async def list_users(app: App, _: Caller, cursor: str | None = None) -> Page[User]:
    """Everyone on the team, so that members can share with each other."""
    return await app.core.users.page(cursor)


@router.post("/users", status_code=201)
async def create_user(app: App, _: Admin, body: NewUser) -> CreatedUser:
    """The key is shown this once."""
    user, key = await app.core.users.create(body.name, body.role)
    return CreatedUser(id=user.id, name=user.name, role=user.role, api_key=key)
