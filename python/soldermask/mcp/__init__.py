"""The MCP server, through which the user's own assistant is the model."""

from soldermask.mcp.server import server

__all__ = ["server"]
