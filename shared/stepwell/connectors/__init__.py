"""The ways out: MCP servers, web pages, and the guard that every such request passes."""
