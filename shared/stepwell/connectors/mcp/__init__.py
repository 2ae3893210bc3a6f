"""The MCP client. Tool lists are stored, so only a call reaches a server or loads the SDK."""
