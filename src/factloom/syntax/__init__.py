"""The query grammar, and the immutable tree that a query parses to."""
