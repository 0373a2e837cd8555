"""Blanks what another program left behind when it took the markup out of a text.

Spaces take its place, so every offset still points into the source.
"""

import re

# A bracket after a word, as in f(), or before an arrow or a body, is code.
_IN_BRACKETS = re.compile(
    r"""\([ ,;]*+listen\ ?\)  # a link to a recording
    |\((?<!\S\()(?:
    [ ,;:]*+\)(?!\ ?[={])  # Tarn ( ; ) is
    |(?P<leading>\ ?[,;][ ,;]*+)(?=[\w"“])(?=[^()\n]{1,200}\))  # Ada (; born 1901)
    |[^(),;\n]*+(?P<trailing>[,;]\ +)\)  # Ada (born 1901; )
    )""",
    re.VERBOSE,
)
_NOTE = r" ?(?:(?:note )?\d{1,3}|[a-z]) ?\]"
_WIKI_TAGS = r"poem|nowiki|noinclude|onlyinclude|includeonly|ref(?: [^<>\n]{0,200})?"
_EDITORS_NOTE = (
    r"(?:[a-z-]+ ){1,2}needed|(?<![^\W\d]\[)(?:needs )?update|vague|failed verification"
    r"|not verified in body|(?:permanent )?dead link|(?:dubious|disputed) [-–] discuss"
    r"|(?:(?:by |according to )?whom?|when|where|which|why|unreliable source|original research) ?\?"
)
# Each with a sign that a text must hold. The first letter of a sign is sought before the rest, and
# should be rare, since one letter is found many times as quickly as two.
_SCRAPS = [
    (sign[0], sign, re.compile(pattern))
    for sign, pattern in [
        ("[", rf"\[ ?(?:{_EDITORS_NOTE}) ?\]"),
        # A footnote's mark follows punctuation, unlike the index in a[1].
        ("[", rf"\[(?:(?<=[.,;]\[)|(?<=[.,;] \[)){_NOTE}(?: ?\[{_NOTE})*+(?![\w(])"),
        (
            ":",
            r":(?:(?<=\w\.:)|(?<=\w\. :)|(?<= \. :))\d{1,4}(?:[-–]\d{1,4})?(?= [A-Z]|\n|\Z)",
        ),  # its page
        ("[[", r"\[\[(?:Category|File|Image):[^\[\]\n]{1,300}\]\]"),
        ("[[", r"\[\[(?=[^\W\d])(?:[^\[\]|\n]{1,200}\|)?(?P<kept>[^\[\]|\n]{1,200})\]\](?!\w)"),
        ("'''", r"'''(?<![\w']''')(?P<kept>[^\W_][^'\n]{0,200})'''(?![\w'])"),
        ("</ref>", r"<ref(?: [^<>\n]{0,200})?>[^<>\n]{0,1000}</ref>"),
        # A wiki table's row of numbers, whose headers are lost.
        ("|", r'(?<=[|!])(?:col|row)span="\d+" ?\|'),
        ("||", r"(?m)^(?:!|(?=\d))(?P<kept>[\w .,-]{1,40}+(?:\|\| *+[\d.,-]{0,12}+)++)$"),
        ("·", r"\( ?help ?· ?info ?\)"),
        # The TeX that repeats a formula.
        ("\\displaystyle", r"\{ ?\\displaystyle(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\}"),
        # A news agency's brackets around a firm's name. One word may be a tag or a ticker.
        ("<", r"<(?<!\w<)(?P<kept>[A-Z][\w.&'-]*+(?:\s[\w.,&'/()-]++){1,9})>"),
        # Other tags may be what the text is about.
        ("</", r"(?m)^(?:</[a-z]+>)++$"),
        (
            "<",
            rf"<(?:br(?: clear=\S{{1,7}})? ?/?|/?(?:{_WIKI_TAGS}))>",
        ),
        ("&", "&nbsp;"),
        ("\x1b", r"\x1b\[[\d;]*m"),  # a terminal's colours
    ]
]


def without_debris(text: str) -> str:
    """The same object if the text has none."""
    text = _IN_BRACKETS.sub(_blanked, text)
    for letter, sign, scrap in _SCRAPS:
        if letter in text and sign in text:
            text = scrap.sub(_blanked, text)
    return text


def _blanked(found: re.Match[str]) -> str:
    """Blanks all but the group named kept, or else the named group, or else the whole."""
    start, end = (bound - found.start() for bound in found.span(found.lastgroup or 0))
    if found.lastgroup == "kept":
        return f"{' ' * start}{found['kept'].replace('|', ' ')}".ljust(len(found[0]))
    return found[0][:start] + " " * (end - start) + found[0][end:]
