"""Making, changing and deleting projects, and who and what belongs to them."""

from collections.abc import Awaitable, Callable, Sequence

from stepwell.accounts.access import Access, Right, require
from stepwell.accounts.users import User, Users
from stepwell.errors import Conflict, Forbidden, Invalid, NotFound
from stepwell.knowledge.library.collections import Collections
from stepwell.knowledge.library.records import Collection
from stepwell.projects.records import MemberRole, Membership, Project
from stepwell.services.records import Page, now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put, Write

MAX_MEMBERS = 100
MAX_COLLECTIONS = 10

Edit = Callable[[Project], Awaitable[Sequence[Write]]]
"""Alters a project, and returns the writes that must go with that."""


class Projects:
    def __init__(self, table: Table, users: Users, collections: Collections) -> None:
        self._table = table
        self._users = users
        self._collections = collections

    async def create(self, project: Project) -> Project:
        membership = Membership(user_id=project.access.owner, project_id=project.id)
        await self._table.write(Put(project), Put(membership))
        return project

    async def load(self, project_id: str) -> Project | None:
        """With no access check."""
        project = await self._table.get(Project, Project.at(project_id))
        return project if project and not project.erase_at else None

    async def access_of(self, project_id: str) -> Access | None:
        project = await self.load(project_id)
        return project.access if project else None

    async def open(self, user: User, project_id: str, right: Right) -> Project:
        project = require(user, Right.READ, await self.load(project_id), "project")
        if right is Right.WRITE and project.roles[user.id] == "viewer":
            raise Forbidden("Viewers can't change a project. Its owner can make you an editor.")
        return require(user, right, project, "project")

    async def page(self, user: User, cursor: str | None) -> Page[Project]:
        """The user's projects, oldest first."""
        page = await self._table.page(Membership, *Membership.at(user.id, ""), cursor=cursor)
        found = await self._table.get_many(Project, (Project.at(m.project_id) for m in page.items))
        held = [each for each in found.values() if user.id in each.roles and not each.erase_at]
        return Page(items=held, next=page.next)

    async def change(self, user: User, project_id: str, edit: Callable[[Project], None]) -> Project:
        async def alone(project: Project) -> Sequence[Write]:
            edit(project)
            return ()

        return await self._change(user, project_id, Right.WRITE, alone)

    async def set_role(
        self, user: User, project_id: str, member_id: str, role: MemberRole | None
    ) -> Project:
        """`None` removes the member, which anyone may do to themselves."""

        async def edit(project: Project) -> Sequence[Write]:
            if member_id == project.access.owner and role != "owner":
                raise Conflict("A project needs an owner. Make another member the owner first.")
            if role is None and member_id not in project.roles:
                raise NotFound("member")
            member = await self._users.get(member_id)
            project.give(member.id, role)
            if len(project.roles) > MAX_MEMBERS:
                raise Invalid(f"A project can have {MAX_MEMBERS} members.")
            membership = Membership(user_id=member.id, project_id=project.id)
            listed = Put(membership, overwrite=True) if role else Delete(membership.key)
            return [listed, *await self._lend(project)]

        leaving = role is None and member_id == user.id
        return await self._change(user, project_id, Right.READ if leaving else Right.OWN, edit)

    async def add_collection(self, user: User, project_id: str, collection_id: str) -> Project:
        """Lends a collection: whoever is a member may read it, for as long as they are one."""

        async def edit(project: Project) -> Sequence[Write]:
            collection = await self._collections.get(user, collection_id)
            others = [each.id for each in await self._collections.load_many(project.collections)]
            project.collections = tuple(dict.fromkeys([*others, collection.id]))
            if len(project.collections) > MAX_COLLECTIONS:
                raise Invalid(f"A project can have {MAX_COLLECTIONS} collections.")
            if collection.access.owner == user.id:
                return [_with_guests(collection, project.id, project.access.members)]
            if not collection.access.everyone:
                raise Forbidden("Only its owner can share this collection with a project.")
            return ()

        return await self._change(user, project_id, Right.WRITE, edit)

    async def remove_collection(self, user: User, project_id: str, collection_id: str) -> Project:
        """For editors, and for the collection's owner whatever their role."""
        found = await self._collections.load(collection_id)
        right = Right.READ if found and found.access.owner == user.id else Right.WRITE

        async def edit(project: Project) -> Sequence[Write]:
            if collection_id not in project.collections:
                raise NotFound("collection in this project")
            project.collections = tuple(c for c in project.collections if c != collection_id)
            lent = await self._collections.load_many([collection_id])
            return [_with_guests(collection, project.id, ()) for collection in lent]

        return await self._change(user, project_id, right, edit)

    async def delete(self, user: User, project_id: str) -> None:
        """Ends everyone's access at once. `Erasure` removes the rest."""

        async def edit(project: Project) -> Sequence[Write]:
            project.erase_at = now()
            lent = await self._collections.load_many(project.collections)
            return [_with_guests(collection, project.id, ()) for collection in lent]

        await self._change(user, project_id, Right.OWN, edit)

    async def _change(self, user: User, project_id: str, right: Right, edit: Edit) -> Project:
        async def attempt() -> Project:
            project = await self.open(user, project_id, right)
            writes = await edit(project)
            await self._table.write(Put(project), *writes)
            return project

        return await until_accepted(attempt)

    async def _lend(self, project: Project) -> list[Write]:
        """Tells the lent collections who the members are. Those of a leaver go with them."""
        writes: list[Write] = []
        for collection in await self._collections.load_many(project.collections):
            if project.id not in collection.access.guests:
                continue
            stays = collection.access.owner in project.roles
            guests = project.access.members if stays else ()
            writes.append(_with_guests(collection, project.id, guests))
            if not stays:
                project.collections = tuple(c for c in project.collections if c != collection.id)
        return writes


def _with_guests(collection: Collection, project_id: str, members: tuple[str, ...]) -> Put:
    guests = collection.access.guests | {project_id: members}
    held = {project: group for project, group in guests.items() if group}
    collection.access = collection.access.model_copy(update={"guests": held})
    return Put(collection)
