"""Turns an infobox's arguments into a table about its page."""

import re
from functools import lru_cache

from factloom.sources.document import Item, Table
from factloom.sources.marked import Marker
from factloom.sources.mediawiki.blocks import read_blocks
from factloom.sources.mediawiki.expansion import Infobox
from factloom.sources.mediawiki.inline import strip_formatting
from factloom.sources.mediawiki.links import MEDIA_FILE
from factloom.sources.tables import make_infobox

# Fields that set the box's look, or belong to its pictures, map and notes.
_PRESENTATION = re.compile(
    r"\b(?:image\w*|img|logo|caption|alt|upright|landscape|signature|map\w*|pushpin|coord\w*"
    r"|(?:lat|long?)(?:[dms]|ns|ew|itude)|embed|child|module|background|\w*style|\w+class"
    r"|(?:foot)?notes?|refs?)\b"
)
_WORD_BOUNDARY = re.compile(r"[_\s]+|(?<=[a-z])(?=[A-Z][a-z])")
_SERIAL_NUMBER = re.compile(r"(?<!\bkm)(?<!\bm)(?<!\d) ?\d{1,2}\b")


def infobox_kind(name: str) -> str:
    return " ".join(name.replace("infobox", "").split())


def read_infobox(infobox: Infobox, marker: Marker) -> Table | None:
    named = infobox.arguments.named
    fields = []
    for name, value in named.items():
        # The generic box pairs label1 with data1.
        written_label = named.get("label" + name[4:]) if name.startswith("data") else None
        if written_label:
            label = " ".join(item.text for item in _items(written_label, marker))
        else:
            label = "" if name.startswith("label") and "data" + name[5:] in named else _words(name)
        if label and value and not MEDIA_FILE.search(value):
            fields.append((label, _items(value, marker)))
    return make_infobox(infobox_kind(infobox.name) or "infobox", fields)


def _items(value: str, marker: Marker) -> list[Item]:
    return marker.items(read_blocks(strip_formatting(value), marker)[0])


@lru_cache(maxsize=1 << 12)
def _words(name: str) -> str:
    """`leader_name2` gives "leader name"; a field that states no fact gives nothing."""
    words = _SERIAL_NUMBER.sub("", _WORD_BOUNDARY.sub(" ", name).lower()).strip()
    return "" if _PRESENTATION.search(words) or not words.isprintable() else words
