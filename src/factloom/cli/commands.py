"""Every command, and the function behind it. A module is imported only when its command runs."""

COMMANDS = {
    "demo": "demo:demo",
    "index": "indexing:index",
    "query": "asking:query",
    "learn": "learning:learn",
    "extract": "learning:extract",
    "patterns": "learning:patterns",
    "why": "explaining:why",
    "expand": "learning:expand",
    "serve": "serving:serve",
    "mcp": "serving:mcp",
    "vectors": "asking:vectors",
    "info": "indexing:info",
    "check": "indexing:check",
    "remove": "indexing:remove",
}
