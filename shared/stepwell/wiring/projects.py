"""The projects feature."""

from functools import cached_property

from stepwell.projects.board import Board
from stepwell.projects.context import ProjectContext
from stepwell.projects.erasure import Erasure
from stepwell.projects.projects import Projects
from stepwell.projects.records import DUE_KIND
from stepwell.projects.tools import AddWorkItem, ListWorkItems, UpdateWorkItem
from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature


class ProjectsFeature(Feature):
    @cached_property
    def projects(self) -> Projects:
        return Projects(self.core.table, self.core.users, self.app.knowledge.library.collections)

    @cached_property
    def board(self) -> Board:
        return Board(self.core.table, self.projects)

    @cached_property
    def erasure(self) -> Erasure:
        return Erasure(self.core.table, self._erase_folder)

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {DUE_KIND: self.erasure.erase}

    def register(self, registry: Registry) -> None:
        context = ProjectContext(self.projects)
        registry.project_access = self.projects.access_of
        registry.project_heir = self.erasure.heir
        registry.spec_steps.append(context.add_collections)
        registry.sections.append(("project", context.section))
        for tool in (ListWorkItems, AddWorkItem, UpdateWorkItem):
            registry.add_tools(tool(self.board, self.projects, self.core.users))

    async def _erase_folder(self, project_id: str) -> None:
        await self.app.workspace.folders.of_project(project_id).erase()
