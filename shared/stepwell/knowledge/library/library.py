"""Everything that the rest of the product asks of stored knowledge."""

from stepwell.knowledge.library.collections import Collections
from stepwell.knowledge.library.documents import Documents
from stepwell.knowledge.library.drafts import Drafts
from stepwell.knowledge.library.intake import Intake
from stepwell.knowledge.library.packs import Packs
from stepwell.knowledge.library.queue import Queue
from stepwell.knowledge.library.uploads import Uploads
from stepwell.services.blobs import Blobs
from stepwell.services.table import Table
from stepwell.services.workflows import Workflow


class Library:
    def __init__(self, table: Table, blobs: Blobs, workflow: Workflow) -> None:
        self.table = table
        self.blobs = blobs
        self.packs = Packs(blobs)
        self.queue = Queue(table, workflow)
        self.collections = Collections(table, self.queue)
        self.documents = Documents(table, self.packs, self.collections, self.queue)
        self.intake = Intake(table, self.packs, self.collections, self.queue)
        self.uploads = Uploads(table, blobs, self.intake)
        self.drafts = Drafts(table, self.documents, self.intake)
