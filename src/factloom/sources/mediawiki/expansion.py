"""Finds {{templates}}, innermost first, and replaces each with the words that it shows."""

import re
from typing import NamedTuple

from factloom.sources.marked import CLOSE, HOLE, Marker
from factloom.sources.mediawiki.arguments import Arguments, split_arguments
from factloom.sources.mediawiki.countries import COUNTRY_OF_CODE
from factloom.sources.mediawiki.inline import PIPE
from factloom.sources.mediawiki.templates import UNSHOWN, renderer_of

_BRACES = re.compile(r"(\{\{|\}\})")
_PARAMETER = re.compile(r"\{\{\{[^{}]*\}\}\}")
_NAME = re.compile(r"\s*(?:[Tt]emplate:)?([^|:]*)")
_MAX_DEPTH = 100  # MediaWiki expands no deeper either
_INFOBOX_NAME = re.compile(r"infobox|(?:taxo|species|geo|chem|drug)box")
_MIN_INFOBOX_FIELDS = 4
_FIELD_LINE = re.compile(r"\n *\|[^=|\n]*=|\| *\n[^=|\n]*=")
_AWAITS_A_WORD = re.compile(rf"""(?:[\w,;:.)=|'"{CLOSE}{HOLE}] |[(=|"–$]|'')\Z""")
_COUNTRY_CODE = re.compile("[A-Z]{3}")


class Infobox(NamedTuple):
    name: str
    arguments: Arguments
    is_in_lead: bool


def expand_templates(
    text: str, title: str, marker: Marker, losses: set[str]
) -> tuple[str, list[Infobox]]:
    first, *tokens = _BRACES.split(_PARAMETER.sub("", text.replace("{{!}}", PIPE)))
    infoboxes: list[Infobox] = []
    outer: list[list[str]] = []  # the pieces so far of the page and of each open template
    pieces = [first]
    is_in_lead = "\n==" not in first
    for brace, following in zip(tokens[::2], tokens[1::2], strict=True):
        if brace == "{{":
            outer.append(pieces)
            pieces = []
        elif outer:
            call, pieces = "".join(pieces), outer.pop()
            if len(outer) < _MAX_DEPTH:
                name, rest = _split_name(call)
                if _is_infobox(name, rest, may_be_unnamed=is_in_lead and not outer):
                    infoboxes.append(Infobox(name, split_arguments(rest), is_in_lead))
                elif country := COUNTRY_OF_CODE.get(call):
                    pieces.append(f"{marker.opening(country)}{country.partition(' (')[0]}{CLOSE}")
                elif _COUNTRY_CODE.fullmatch(call) and not renderer_of(name) and call != "TOC":
                    pieces.append(call)  # it shows a flag and a name; the code stands for both
                else:
                    before = "".join(piece[-2:] for piece in pieces[-2:])
                    pieces.append(_render(name, rest, before, title, marker))
            else:
                losses.add(f"templates nested over {_MAX_DEPTH} deep in a page")
        pieces.append(following)
        is_in_lead = is_in_lead and "\n==" not in following
    return "".join(piece for level in [*outer, pieces] for piece in level), infoboxes


def _split_name(call: str) -> tuple[str, str]:
    found = _NAME.match(call)
    assert found  # the pattern matches the empty string
    name = found[1].replace("_", " ").replace(HOLE, "").strip().lower()
    return name, call[found.end() + 1 :]


def _is_infobox(name: str, rest: str, may_be_unnamed: bool) -> bool:
    """Other languages name them freely, so any long form at the top of a page counts."""
    if "box" in name and _INFOBOX_NAME.search(name):
        return True
    return (
        may_be_unnamed
        and len(_FIELD_LINE.findall("\n|" + rest)) >= _MIN_INFOBOX_FIELDS
        and not (renderer_of(name) or UNSHOWN.match(name))
    )


def _render(name: str, rest: str, before: str, title: str, marker: Marker) -> str:
    if name == "pagename":
        return title
    if renderer := renderer_of(name):
        return renderer(split_arguments(rest), marker)
    if not _AWAITS_A_WORD.search(before):
        return ""  # a banner on a line of its own, or a note attached to a word
    # An unknown template in the place of a word most often styles its only argument.
    if rest and not UNSHOWN.match(name):
        shown = split_arguments(rest).positional
        if len(shown) == 1:
            return shown[0]
    return HOLE
