"""A notebook in its folder."""

from collections.abc import Callable, Sequence

from stepwell.errors import Invalid, TooLarge
from stepwell.workspace.files.folder import Changed
from stepwell.workspace.files.folders import Mounts
from stepwell.workspace.files.paths import PROJECT
from stepwell.workspace.files.records import ABSENT, Entry
from stepwell.workspace.notebooks.document import SUFFIX, Notebook
from stepwell.workspace.notebooks.edits import Edit

MAX_NOTEBOOK_BYTES = 50_000_000
TRIES = 8


class StoredNotebook:
    def __init__(self, mounts: Mounts, text: str) -> None:
        self._folder, self._inner = mounts.locate(text)
        if not self._inner.lower().endswith(SUFFIX):
            raise Invalid(f"A notebook's name ends in {SUFFIX}.")
        self.path = self._inner if self._folder is mounts.own else f"{PROJECT}/{self._inner}"
        """As the sandbox sees it. It names the notebook's kernel too."""

    async def load(self) -> tuple[Notebook, Entry]:
        entry = await self._folder.file(self._inner)
        return await self._read(entry), entry

    async def edit(self, edits: Sequence[Edit], author: str) -> tuple[Notebook, Entry]:
        def apply(notebook: Notebook) -> None:
            for edit in edits:
                edit.apply(notebook)

        return await self.change(apply, author)

    async def change(self, edit: Callable[[Notebook], None], author: str) -> tuple[Notebook, Entry]:
        """Edits the latest version, again if another comes first. A missing one is created."""
        for _ in range(TRIES):
            entry = await self._folder.find(self._inner)
            notebook = await self._read(entry) if entry and entry.content else Notebook.empty()
            edit(notebook)
            try:
                expect = entry.tag if entry else ABSENT
                saved = await self._folder.write(
                    self._inner, notebook.dump(), author, expect=expect
                )
            except Changed:
                continue
            return notebook, saved
        raise Changed(f"{self.path} keeps changing. Try again.")

    async def _read(self, entry: Entry) -> Notebook:
        assert entry.content
        if entry.size > MAX_NOTEBOOK_BYTES:
            raise TooLarge(f"A notebook can have {MAX_NOTEBOOK_BYTES // 10**6} MB at most.")
        return Notebook.parse(await self._folder.bytes_of(entry.content))
