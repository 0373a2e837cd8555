"""Reads saved wiki pages, HTML fragments and ordinary web pages."""

from factloom.sources.html.page import read_html

__all__ = ["read_html"]
