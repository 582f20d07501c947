"""The MCP front. It translates, and decides nothing."""
