"""The connectors feature."""

from functools import cached_property

from stepwell.connectors.guard import Guard
from stepwell.connectors.mcp.credentials import Vault
from stepwell.connectors.mcp.servers import Servers
from stepwell.tasks.registry import Registry
from stepwell.wiring.feature import Feature


class ConnectorsFeature(Feature):
    @cached_property
    def guard(self) -> Guard:
        return Guard(self.core.table)

    @cached_property
    def servers(self) -> Servers:
        return Servers(self.core.table, Vault(self.core.keyring), self.guard)

    def register(self, registry: Registry) -> None:
        from stepwell.connectors.fetch import HttpFetch
        from stepwell.connectors.mcp.tools import McpTools

        registry.add_tools(HttpFetch(self.guard))
        registry.tool_sources.append(McpTools(self.servers, self.app.workspace.folders))
