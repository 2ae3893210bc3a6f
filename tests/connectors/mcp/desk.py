"""A real MCP server, made with the SDK. Run as a script, it speaks stdio."""

import asyncio
import os

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

LONG_NAME = "reports.quarterly/" + "summarise_the_figures_" * 3


def build(ledger):
    server = MCPServer("desk", log_level="CRITICAL")

    @server.tool()
    async def add(a: int, b: int, context: Context) -> int:
        """Adds two numbers."""
        ledger.append((a, b))
        await context.report_progress(1, 2, "Carrying the one")
        return a + b

    @server.tool()
    def environment() -> dict[str, str]:
        return dict(os.environ)

    @server.tool()
    def refuse(text: str) -> str:
        raise ToolError(f"No: {text}")

    @server.tool()
    def picture() -> Image:
        return Image(data=b"\x89PNG", format="png")

    @server.tool()
    async def hang() -> str:
        await asyncio.Event().wait()

    server.add_tool(lambda: "Up 4%", name=LONG_NAME)
    return server


if __name__ == "__main__":
    build([]).run()
