"""Turns [[links]] into marks, drops pictures, and collects categories."""

import re

from factloom.sources.marked import CLOSE, Marker
from factloom.sources.mediawiki.site import ARTICLE, CATEGORY, FILE, Site
from factloom.sources.wiki import normal_title

# An innermost link, and the letters that join its label, as in [[pump]]s.
_LINK = re.compile(
    r"\[\[([^\[\]|\n\x01]*+)(?:\|([^\[\]]*+(?:(?:\[(?!\[)[^\[\]]*+\]?|\](?!\]))[^\[\]]*+)*+))?\]\]"
    r"([a-zß-öø-ɏа-џ]*)"
)
_MAX_NESTING = 3  # a link in the caption of a picture in the caption of a picture
MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|mp3|wav|mid)\s*$", re.I)
_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_OTHER_WIKI = re.compile(r"(?:[a-z]+|[A-Z]|Wik[a-z]+|Commons):(?=\S)")


def mark_links(text: str, site: Site, marker: Marker) -> tuple[str, list[str]]:
    categories: list[str] = []

    def replace(link: re.Match[str]) -> str:
        target, label, trail = link.groups()
        if ":" in target:
            is_shown = target.lstrip().startswith(":")
            target = target.strip().removeprefix(":")
            namespace = site.namespace_of(target)
            if not is_shown:
                if namespace == CATEGORY:
                    categories.append(normal_title(target.partition(":")[2]))
                    return trail
                # A wiki's other names for the file namespace are not in its dump.
                if namespace == FILE or (namespace == ARTICLE and MEDIA_FILE.search(target)):
                    return trail
                if label is None and _LANGUAGE.match(target):
                    return trail
            if namespace != ARTICLE or _LANGUAGE.match(target) or _OTHER_WIKI.match(target):
                return (label or target.rpartition(":")[2]) + trail
        title = "" if "{" in target else normal_title(target)
        words = (label or target).strip() + trail
        return f"{marker.opening(title)}{words}{CLOSE}" if title else words

    for _ in range(_MAX_NESTING):
        if "[[" in text:
            text = _LINK.sub(replace, text)
    return text, [category for category in categories if "{" not in category]
