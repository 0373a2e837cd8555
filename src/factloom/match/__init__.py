"""One pattern against one segment: what a variable may bind, and where the pattern matches."""
