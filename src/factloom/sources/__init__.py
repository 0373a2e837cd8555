"""One reader per format, each yielding the same `Document`."""
