"""The stored side of catalogs, put together."""

from typing import TYPE_CHECKING

from stepwell.accounts.users import User
from stepwell.catalog.library.catalogs import Catalogs
from stepwell.catalog.library.intake import Intake
from stepwell.catalog.library.jobs import Jobs
from stepwell.catalog.library.store import Store
from stepwell.services.blobs import Blobs
from stepwell.services.table import Table
from stepwell.services.workflows import Workflow

if TYPE_CHECKING:
    from stepwell.catalog.library.editing import Editor


class Library:
    def __init__(self, table: Table, blobs: Blobs, workflow: Workflow) -> None:
        self.table = table
        self.blobs = blobs
        self.jobs = Jobs(table, workflow)
        self.catalogs = Catalogs(table, self.jobs)
        self.store = Store(self.catalogs, blobs)
        self.intake = Intake(table, blobs, self.catalogs, self.store, self.jobs)

    def editor(self, user: User, catalog_id: str) -> "Editor":
        from stepwell.catalog.library.editing import Editor

        return Editor(self.catalogs, self.store, self.blobs, user, catalog_id)
