"""Reads one page of wikitext.

Like MediaWiki's own parser this is a series of passes, each linear in the page's length, so
unbalanced markup costs no more than tidy markup does.
"""

import re

from factloom.sources.document import Document
from factloom.sources.marked import Marker, without_reserved
from factloom.sources.mediawiki.blocks import read_blocks
from factloom.sources.mediawiki.expansion import expand_templates
from factloom.sources.mediawiki.infobox import infobox_kind, read_infobox
from factloom.sources.mediawiki.inline import drop_extension_tags, strip_formatting
from factloom.sources.mediawiki.links import mark_links
from factloom.sources.mediawiki.site import Site
from factloom.sources.wiki import without_notices

_REDIRECT = re.compile(r"\s*#(\w+)[\s:]*\[\[:?([^\[\]|\n]+)")


def read_wikitext(
    wikitext: str, title: str, site: Site, losses: set[str] | None = None
) -> Document:
    """Adds to `losses` what the page has over a limit."""
    marker = Marker()
    text = drop_extension_tags(without_reserved(wikitext))
    text, categories = mark_links(text, site, marker)
    text, infoboxes = expand_templates(text, title, marker, set() if losses is None else losses)
    marked_prose, tables = read_blocks(strip_formatting(text), marker)
    prose = marker.prose(without_notices(marked_prose))
    # An infobox further down describes a part of the page, such as one album of a band.
    kinds = [infobox_kind(infobox.name) for infobox in infoboxes if infobox.is_in_lead]
    return Document(
        prose.text,
        title,
        links=prose.links,
        tables=[*filter(None, (read_infobox(infobox, marker) for infobox in infoboxes)), *tables],
        types=list(dict.fromkeys(filter(None, kinds + categories))),
        is_wiki_page=True,
        lines_are_blocks=True,
    )


def redirect_target(wikitext: str, is_redirect: bool) -> str:
    """The keyword is localised, so any is taken if the dump says that the page redirects."""
    found = _REDIRECT.match(wikitext)
    return found[2] if found and (is_redirect or found[1].lower() == "redirect") else ""
