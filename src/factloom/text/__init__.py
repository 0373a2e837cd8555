"""The one tokeniser, for documents, queries, seeds and lists alike; sentences, names and values."""
