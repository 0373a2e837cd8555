"""Every command, with its summary and its module, which is imported only when it runs."""

COMMANDS = {
    "demo": ("demo", "Take a tour on a bundled sample."),
    "index": ("indexing", "Create an index, or add documents to it."),
    "query": ("asking", "Find the rows that match a query."),
    "learn": ("learning", "Learn a table from a few example rows."),
    "extract": ("learning", "Run a saved relation."),
    "patterns": ("learning", "Show a relation's patterns."),
    "why": ("explaining", "Explain a row, present or missing."),
    "expand": ("learning", "Grow a few names into a set."),
    "serve": ("serving", "Open the workbench in a browser."),
    "mcp": ("serving", "Serve an index to an assistant."),
    "vectors": ("asking", "Train the vectors that --infer needs."),
    "info": ("indexing", "Show what an index holds."),
    "check": ("indexing", "Verify an index."),
    "remove": ("indexing", "Remove documents from an index."),
}
