"""Markup within a line: comments, tags, emphasis, external links and character references."""

import re
from html import unescape
from html.entities import html5

from factloom.sources.italics import marks_around
from factloom.sources.marked import HOLE, without_links
from factloom.sources.superscripts import REACH, superscript_text
from factloom.sources.wiki import formula_text

BREAK = "\x05"  # ends a block, but unlike a newline it starts no list, heading or table row
PIPE = "\x06"  # {{!}}: a "|" that parts no template arguments

_LITERAL_TAGS = ("nowiki", "pre")
_FORMULA_TAGS = ("math", "chem", "ce")
_EXTENSION_TAG = re.compile(
    r"<(?:!--|(ref|references|nowiki|pre|math|chem|ce|gallery|imagemap|timeline|graph|score|hiero"
    r"|source|syntaxhighlight|templatedata|mapframe|maplink|inputbox|includeonly|categorytree"
    r"|style|script)(?=[\s/>])[^<>]*>)",
    re.IGNORECASE,
)
_ESCAPES = {ord(symbol): f"&#{ord(symbol)};" for symbol in "[]{}|<>'=*!_"}
_HIDDEN = re.compile(r"<(span|div)\b[^<>]*(?:display: ?none|sortkey)[^<>]*>[^<]*</\1>")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)((?:[\s/][^<>]*+)?)>")
_SUPERSCRIPT = re.compile(r"<sup\b[^<>]*+>([^<>\n]{1,60})</sup>", re.IGNORECASE)
_BLOCK_TAGS = {"br", "p", "div", "li", "ul", "ol", "dl", "dt", "dd", "hr", "blockquote", "center"}
_TABLE_TAGS = {"table": "\n{|%s\n", "tr": "\n|-\n", "td": "\n|%s|", "th": "\n!%s|"}
_TABLE_TAGS |= {"caption": "\n|+%s|"}
_EMPHASIS = re.compile("''+")
_ITALIC = re.compile(r"''(?<!''')(?:''')?(?!')((?:[^'\n]++|'(?!'))++)''(?:''')?")
_EXTERNAL_ITEM = re.compile(r"\n[*#]+ *+\[?(?:https?:)?//[^\n]*")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_SWITCH = re.compile(r"__[^\W\da-z]{3,30}__")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_BULLET = re.compile(r"\n(?:[*#:;][*#:; ]*|----+)([^\n]*)")


def drop_extension_tags(text: str) -> str:
    """Removes comments, references and the like, whose content is not the page's wikitext."""
    pieces = []
    at = 0
    never_closed = set()  # remembered, so that many unclosed tags cost one search
    while opening := _EXTENSION_TAG.search(text, at):
        pieces.append(text[at : opening.start()])
        at = opening.end()
        if opening[1] is None:
            end = text.find("-->", at)
            at = len(text) if end < 0 else end + len("-->")
            if pieces[-1].endswith("\n") and text.startswith("\n", at):
                at += 1  # a comment on a line of its own parts no paragraph
            continue
        name, content = opening[1].lower(), ""
        if not opening[0].endswith("/>") and name not in never_closed:
            if closing := re.compile(rf"</{name}\s*>", re.IGNORECASE).search(text, at):
                content, at = text[at : closing.start()], closing.end()
            else:
                never_closed.add(name)
        if name in _LITERAL_TAGS:
            pieces.append(content.translate(_ESCAPES))
        elif name in _FORMULA_TAGS:
            pieces.append(formula_text(content).translate(_ESCAPES))
        elif pieces[-1].endswith((" ", "(")):
            pieces.append(HOLE)
    return "".join([*pieces, text[at:]])


def strip_formatting(text: str) -> str:
    """For text whose templates are expanded. HTML tables come out as wikitext tables."""
    if "<" in text:
        text = _TAG.sub(_replace_tag, _SUPERSCRIPT.sub(_superscript, _HIDDEN.sub("", text)))
    text = _ITALIC.sub(_marked_italic, text)
    text = _EMPHASIS.sub(lambda quotes: "'" if len(quotes[0]) == 4 else "", text)
    if "//" in text:
        text = _EXTERNAL_LINK.sub(lambda link: link[1] or HOLE, _EXTERNAL_ITEM.sub("", text))
    text = _SWITCH.sub("", text).replace("[[", "").replace("]]", "")
    return text.replace(PIPE, "|")


def _superscript(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - REACH, 0) : found.start()]
    before, raised = (_EMPHASIS.sub("", _TAG.sub("", text)) for text in (before, found[1]))
    return superscript_text(before, raised.replace("&minus;", "−"))


def _marked_italic(found: re.Match[str]) -> str:
    opening, closing = marks_around(without_links(found[1]))
    return f"{opening}{found[1]}{closing}" if opening else found[0]


def _replace_tag(tag: re.Match[str]) -> str:
    is_closing, name, attributes = tag[1], tag[2].lower(), tag[3]
    if name not in _TABLE_TAGS:
        return BREAK if name in _BLOCK_TAGS else ""
    if is_closing:
        return "\n|}\n" if name == "table" else ""
    return _TABLE_TAGS[name].replace("%s", " " + attributes.replace("\n", " "))


def one_block_a_line(text: str) -> str:
    """Joins a paragraph's lines, parts list items, and decodes character references."""
    if "\n" in text:
        text = BREAK.join(_BULLET.split(text)).replace("\n\n", BREAK).replace("\n", " ")
    if "&" in text:
        text = _REFERENCE.sub(_character, text)
    return text.replace(BREAK, "\n")


def _character(reference: re.Match[str]) -> str:
    is_known = reference[0].startswith("&#") or reference[0][1:] in html5
    return unescape(reference[0]) if is_known else reference[0]
