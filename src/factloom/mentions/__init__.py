"""Finds the names and values of documents, from what each document alone can tell."""
