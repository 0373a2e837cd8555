"""Reads a page or fragment that MediaWiki rendered, in any of its skins."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from factloom.sources.document import Document
from factloom.sources.html.titles import title_from_name
from factloom.sources.html.walk import Attributes, Walker
from factloom.sources.wiki import normal_title, without_notices

_CONTENT = ("#mw-content-text", "#bodyContent", ".mw-parser-output")  # the narrowest first
_SKIN = "#mw-content-text, .mw-parser-output, #contentSub, body.mediawiki"
_FRAGMENT_SIGNS = '.mw-headline, .mw-redirect, .wikitable, .infobox, a[title][href*="/wiki/"]'
# Classes and ids of what is not the article's own text.
_CLUTTER = re.compile(
    r"(?:^| )(?:reference|references\S*|reflist|refbegin|citation|mw-ref|mw-references\S*|footnote"
    r"|(?:mw-)?editsection|toc|toctitle|siteSub|contentSub2?|jump-to-nav|mw-jump\S*|printfooter"
    r"|catlinks|\S*navbox\S*|navbar|NavHead|sidebar|succession-box|noprint|metadata|persondata"
    r"|[aciot]mbox|mbox-small|messagebox|notice|boilerplate|stub|sister(?:sitebox|project)|portal"
    r"|hatnote|dablink|rellink|seealso|mainarticle|shortdescription|thumb|thumbcaption|gallery"
    r"|legend"
    r"|infobox-caption|infobox-image|sortkey|flagicon|coordinates|geo\S*-\S+|geo|autonumber"
    r"|audiolinkinfo|noexcerpt|error|mw-empty-elt|mw-indicators|t_nihongo_help)(?= |$)"
)
_ARTICLE_PATH = re.compile(r"(?:/wiki/|/index\.php/|^\./|[?&]title=)([^?#]*?)(?:[?#]|&\w+=|$)")
# Namespaces are localised, but titles put a space after a colon and namespaces do not.
_NAMESPACE = re.compile(r"[^\W\d]{3,}(?: \w+){0,2}:(?=\S)")
_OUTWARD_CLASSES = re.compile(r"external|extiw|image|internal|mw-file")
_SERIES = re.compile(r"(?:This article is )?part of (?:a|the) series", re.IGNORECASE)
_PRECEDED = re.compile(r"\s*Preceded\sby")
_SITE_NAME = re.compile(r" [-–—] [^-–—]*$")


def read_wiki_page(tree: LexborHTMLParser, name: str) -> Document | None:
    """None if the page is not a wiki's. `name` is its file or address."""
    head_title = tree.css_first("title")
    signs = _SKIN if head_title else f"{_SKIN}, {_FRAGMENT_SIGNS}"
    if tree.body is None or tree.css_first(signs) is None:
        return None
    if heading := tree.css_first("h1#firstHeading, h1.firstHeading, h1.pagetitle"):
        title = heading.text()
    else:
        title = _SITE_NAME.sub("", head_title.text()) if head_title else title_from_name(name)
    walker = Walker(_is_clutter, _link_target)
    content = next(filter(None, map(tree.css_first, _CONTENT)), tree.body)
    prose = walker.marker.prose(without_notices(walker.marked_text(content)))
    canonical = tree.css_first('head link[rel="canonical"][href^="http"]')
    return Document(
        prose.text,
        normal_title(title),
        url=(canonical.attributes["href"] or "") if canonical else "",
        links=prose.links,
        tables=walker.tables,
        types=_categories(tree),
        is_wiki_page=not re.search(r"\bns-(?!0)-?\d", tree.body.attributes.get("class") or ""),
        lines_are_blocks=True,
    )


def _categories(tree: LexborHTMLParser) -> list[str]:
    box = tree.css_first("#mw-normal-catlinks") or tree.css_first("#catlinks")
    # The first link is the word "Categories".
    return [normal_title(link.text()) for link in box.css("a")[1:]] if box else []


@lru_cache(maxsize=1 << 12)
def _names_clutter(names: str | None) -> bool:
    return names is not None and _CLUTTER.search(names) is not None


def _is_clutter(node: LexborNode, attributes: Attributes) -> bool:
    classes = attributes.get("class")
    if classes == "internal":  # a link to a sound: "listen" goes, but a spoken name stays
        return node.text().islower()
    return (
        _names_clutter(classes)
        or (_names_clutter(attributes.get("id")) and classes != "mw-headline")
        or attributes.get("role") in ("navigation", "note")
        or (node.tag == "table" and _is_unnamed_box(node))
    )


def _is_unnamed_box(table: LexborNode) -> bool:
    """A series, succession or message box with no class to say so, as on old or small wikis."""
    rows = [row for group in table.iter() for row in group.iter() if row.tag == "tr"]
    opening = " ".join(word for row in rows[:2] for word in row.text().split())
    if _SERIES.match(opening):
        return True
    if any(map(_is_succession, rows[:3])):
        return True
    cells = [cell for cell in rows[0].iter() if cell.tag == "td"] if len(rows) == 1 else []
    if len(cells) != 2 or cells[0].text().strip() or cells[0].css_first("img") is None:
        return False
    # An icon beside a message that links to the wiki's own pages, such as its rules.
    titles = (link.attributes["title"] or "" for link in cells[1].css("a[title]:not(.image)"))
    return cells[1].css_first("table, h2") is None and any(map(_NAMESPACE.match, titles))


def _is_succession(row: LexborNode) -> bool:
    cells = list(row.iter())
    return len(cells) == 3 and cells[0].tag == "td" and bool(_PRECEDED.match(cells[0].text()))


def _link_target(attributes: Attributes) -> str:
    address = attributes.get("href") or ""
    if address.startswith("#") or _OUTWARD_CLASSES.search(attributes.get("class") or ""):
        return ""
    path = _ARTICLE_PATH.search(address)
    # A static dump's addresses are file names, so only the tooltip has the title.
    is_local_file = "//" not in address and address.partition("#")[0].endswith(".html")
    title = normal_title(
        attributes.get("title") or "" if is_local_file else path[1] if path else ""
    )
    return "" if _NAMESPACE.match(title) else title
