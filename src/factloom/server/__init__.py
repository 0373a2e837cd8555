"""The workbench in the browser, the HTTP API under it, and the MCP server for assistants."""
