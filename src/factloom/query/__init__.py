"""Answers a whole query: the plan, the joins and the ranking."""
