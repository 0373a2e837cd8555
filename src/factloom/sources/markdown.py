"""Markdown, read by way of the HTML that it stands for."""

import re
import tomllib

import yaml
from markdown_it import MarkdownIt

from factloom.errors import InputError
from factloom.sources.document import Document
from factloom.sources.html.tree import parse_html
from factloom.sources.html.walk import Walker
from factloom.sources.records import find_field
from factloom.sources.values import scalar_text
from factloom.sources.wiki import Outline

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?!\n)(.*?\n)(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
# Common extensions that the parser would leave as text: footnotes, task boxes and heading ids.
_EXTENSION_MARK = re.compile(
    r"^\[\^[^\[\]\s]+\]: *|\[\^[^\[\]\s]+\]|(?<=[-*+] )\[[ xX]\] | \{#[\w-]+\}$", re.MULTILINE
)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]+)\]\](?!\()")


class _WholeOutline(Outline):
    """A wiki page's "Notes" are references, but a person's are content."""

    def enter(self, heading: str, level: int) -> None:
        self.heading = heading


def read_markdown(source: str, file: str) -> Document:
    fields, body = _split_front_matter(source, file)
    html = _PARSER.render(_WIKI_LINK.sub(r"\1", _EXTENSION_MARK.sub("", body)))
    walker = Walker()
    walker.outline = _WholeOutline()
    try:
        tree = parse_html(f"<body>{html}")
        tree.strip_tags(["pre", "s"])  # code, and words that were struck out
        text, names = walker.marker.prose(walker.marked_text(tree.body) if tree.body else "")
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    title = fields.pop(find_field(fields, "title"), "")
    if not title and (heading := tree.css_first("h1")):
        title = " ".join(heading.text().split())
    return Document(
        text, title, links=names, tables=walker.tables, fields=fields, lines_are_blocks=True
    )


def _split_front_matter(source: str, file: str) -> tuple[dict[str, str], str]:
    found = _FRONT_MATTER.match(source)
    if not found:
        return {}, source
    try:
        if found[1] == "+++":
            values = tomllib.loads(found[2])
        else:  # the base loader keeps `06504` and `no` as they were typed
            values = yaml.load(found[2], yaml.BaseLoader) or {}
    except (tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", None) or error
        raise InputError(
            f"{file}: its front matter cannot be read ({cause}). "
            "Mend it; a value that holds a colon needs quotes."
        ) from error
    if not isinstance(values, dict):  # prose between two rules
        return {}, source
    fields = {str(name): text for name, value in values.items() if (text := scalar_text(value))}
    return fields, source[found.end() :]
