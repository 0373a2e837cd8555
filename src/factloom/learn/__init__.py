"""Learning a relation from seeds: contexts, the graph, the methods, and relation files."""
