"""Reads MediaWiki XML dumps and the wikitext in them."""

from factloom.sources.mediawiki.dump import read_dump

__all__ = ["read_dump"]
