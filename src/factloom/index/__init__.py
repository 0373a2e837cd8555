"""Immutable memory-mapped segments, the manifest that names them, and the entity catalogue."""
