"""Feeds random input to each parser that factloom implements itself.

    python benchmarks/fuzz.py --seconds 600 [--parsers queries wikitext] [--first-seed N]

A case must give a sound result or a `FactloomError`, within ten seconds of CPU. Each is made from
its seed alone, and tests/test_fuzz.py runs the first few hundred.
"""
# ruff: noqa: SIM905 (lists of short pieces read better as one string)

import argparse
import re
import signal
import sys
import tempfile
import time
import traceback
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import factloom
from factloom import Document, FactloomError, InputError, QueryError
from factloom.mentions.analysis import Analysis
from factloom.mentions.keys import KeyTable
from factloom.sources.html import read_html
from factloom.sources.markdown import read_markdown
from factloom.sources.mediawiki.site import Site
from factloom.sources.mediawiki.wikitext import read_wikitext
from factloom.syntax.parser import parse
from factloom.text.forms import Tokenizer

STORED = Path(__file__).parents[1] / "tests" / "stored" / "format-1"
HANG_SECONDS = 10
LONGEST_RUN = 20_000  # repeats of a few pieces, at which a quadratic pass shows as a hang
MOST_TAGGED = 3000  # characters; the tagger's kernels are interpreted, so that indices are checked

ODD = [*" \n\t\0\x01\x03\x04\u00a0\u0301\u00ad\u200d\ufdd0ßẞİǰŉ北٣²😀", "e\u0301"]
PROSE = (
    """Tarn Ulm King of the The and & 's ' - / , . ( ) [ ] ; : " 1 12 1950 May km $ Inc St II
    de U.S. feat al Act effect Danish County is it""".split()
    + [" "] * 20
)
QUERY = [
    *r"""$x $y ?x $x:year $y:[a-b] $x:name $x~ $5 $ ? [Oslo] [ ] ( ) " " “ * ... . … \ , : ~ @ AND
    OR NOT ABOUT WITH and is based in Oslo S 's U.S. 1,000""".split(),
    *('"$x is based in $y"', '"$x , $y"', '"in $x"', "@near($x, $y)", " AND ", " OR ", "\ud800"),
]
WIKITEXT = [
    *"""{{ }} {{{ }}} [[ ]] [ ] | || = '' ''' <ref> </ref> <ref <br> <td> <!-- --> <math> </math>
    <nowiki> </nowiki> <table> <tr> <span > < &#1; &#10; &#xd800; &#99999999999; &nbsp; & {{!}}
    convert| flag| frac| dts| hlist| lang| formatnum: val| sortname| coord| nihongo| as_of| age|
    birth_date| marriage| height| colspan=2 [[Orm]] {{x}} File: Category: #REDIRECT [//a ft= 1= -1
    1e999 99999999999999999999 __TOC__ {{FRA}}""".split(),
    *("\n{|", "\n|-", "\n|}", "\n|", "\n!", "\n*", "\n;", "\n:", "\n==", "{{Infobox x|a=", "|b="),
    *PROSE[::3],
]
HTML = [
    *"""<table> </table> <tr> </tr> <td> <th> <thead> <tfoot> <caption> <h2> </h2> </a> <br> <p>
    <sup> [1] <img> <b> <ul> <li> <dl> <dd> <div> </div> <math> <frameset> <svg> <template> <select>
    &#1; Notes References""".split(),
    *("<table class=infobox>", "<th colspan=2>", "<a href=/wiki/Orm>", "<a href=%ff title>"),
    *PROSE[::3],
]
SPANS = [*[""] * 12, *(f" {a}span={n}" for a in ("row", "col") for n in (0, 2, 3, -1, "x", 10**12))]
TOML = [
    *"""7 -1 0 1 0.5 1e999 nan inf true [] [[]] [[1]] [''] [['']] {} {a=1} 'x' '' 'firm' 1987-03-04
    ['firm'] ['a','a'] [['Oslo']] [['Brinex','Bonn']] [1.5,2] [nan] 'dual-ext' 'dual-sch'
    99999999999999999999999""".split(),
    *("'\"$firm in $city\"'", "'$a'", "'@r($firm, $city)'", "'$firm:x $city'", "'$firm $firm'"),
]


def jumble(random: Random, pieces: Sequence[str], most: int, run: int = 1) -> str:
    """Some pieces and odd characters. One case in fifty repeats a stretch up to `run` times."""
    size = random.randint(0, most)
    chosen = [random.choice(ODD if random.random() < 0.07 else pieces) for _ in range(size)]
    if chosen and random.random() < 0.02:
        at = random.randrange(size)
        chosen[at] = "".join(chosen[at : at + random.randint(1, 3)]) * random.randint(1, run)
    return "".join(chosen)


def random_query(random: Random, run: int) -> str:
    frame = random.choice(["{}", '"$x {}"', "$x {}", '"in $x" AND {}'])
    return frame.format(jumble(random, [*QUERY, *[" "] * random.choice([0, 40])], 12, run))


def random_table(random: Random, run: int) -> str:
    """One random grid, in the markup of a wiki, of HTML or of Markdown."""
    opening, row, cell, header, closing = random.choice(
        [
            ("{| class=wikitable", "\n|-", "\n|{}|{}", "\n!{}|{}", "\n|}"),
            ("<table>", "<tr>", "<td{}>{}", "<th{}>{}", "</table>"),
            ("|a|b|c|\n|-|-|-|", "\n|", "{1}|", "**{1}**|", "\n"),
        ]
    )
    content = random.choice([PROSE, PROSE, WIKITEXT, HTML])
    pieces = [row] * 3 + [
        random.choice([cell, cell, header]).format(random.choice(SPANS), jumble(random, content, 4))
        for _ in range(9)
    ]
    return opening + row + jumble(random, [*pieces, opening], 40, run) + closing


def random_relation_file(random: Random, run: int) -> str:
    lines = (STORED / "relation.toml").read_text(encoding="utf-8").splitlines()
    for _ in range(random.randint(1, 3)):
        at, roll = random.randrange(len(lines)), random.random()
        name = lines[at].partition("=")[0]
        if roll < 0.6 and name != lines[at]:
            lines[at] = f"{name}= {random.choice(TOML)}"
        elif roll < 0.7 and name.startswith("query"):
            lines[at] = f"query = '''{random_query(random, run).replace('$x', '$firm')}'''"
        elif roll < 0.85:
            lines[at] = random.choice(["", random.choice(lines)])
        else:
            cut = random.randint(0, len(lines[at]))
            lines[at] = lines[at][:cut] + jumble(random, [*"[]{}=,.'\"", *TOML], 3, run)
    return "\n".join(lines)


@cache
def stored_index() -> factloom.Index:
    return factloom.open(STORED / "index")


def check_query(text: str) -> None:
    try:
        tree = parse(text)
    except QueryError as error:
        assert str(error).startswith(("Column ", "The query is longer", "The query has more")), (
            f"No column: {error}"
        )
        return
    printed = str(tree)
    try:
        assert parse(printed) == tree, f"It prints as another query: {printed!r}"
    except QueryError as error:  # spaces and quotes may take it over the length limit
        assert "longer than" in str(error), f"It prints as no query: {printed!r}"
    with suppress(QueryError):
        [row.cells() for row in stored_index().query(text)]


def check_page(page: Document) -> None:
    items = [item for table in page.tables for row in table.rows for cell in row for item in cell]
    for holder in (page, *items):
        assert not re.search("[\x00-\x09]", holder.text), "A mark is left in the text."
        bounds = [0, *(bound for link in holder.links for bound in link[:2]), len(holder.text)]
        pieces = [holder.text[start:end] for start, end in pairwise(bounds)]
        assert all(unicodedata.is_normalized("NFC", p) for p in pieces), "An accent is loose."
        anchors = [holder.text[link.start : link.end] for link in holder.links]
        assert all(words and words == words.strip() for words in anchors), "A link is askew."
    assert not any("\n" in item.text for item in items), "A value has two lines."
    for table in page.tables:
        assert all(len(row) == len(table.headers) for row in table.rows), "A table is ragged."
    if len(page.text) + 20 * len(items) + sum(len(item.text) for item in items) <= MOST_TAGGED:
        check_tagging(page)


def check_tagging(document: Document) -> None:
    analysis = Analysis([document], Tokenizer(len(document.text)), KeyTable(len(document.text)))
    for starts, ends, _ in (analysis.mentions, analysis.parts):
        assert (starts < ends).all() and (ends[:-1] <= starts[1:]).all(), "Spans overlap."
        spans = zip(starts, ends, strict=True)
        assert all(analysis.layout.flags[a:b].all() for a, b in spans), (
            "A span leaves its sentence."
        )


def check_wikitext(text: str) -> None:
    with suppress(InputError):
        check_page(read_wikitext(text, "Tarn", Site()))


def check_html(html: str) -> None:
    for frame in ('<h1 id="firstHeading">Tarn</h1><div id="mw-content-text">', "<title>T</title>"):
        with suppress(InputError):
            check_page(read_html((frame + html).encode(), "page.html"))


def check_table(markup: str) -> None:
    if markup.startswith("|"):
        with suppress(InputError):
            check_page(read_markdown(markup, "page.md"))
    else:
        (check_html if markup.startswith("<") else check_wikitext)(markup)


def check_relation_file(text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edited.toml")
        path.write_bytes(text.encode(errors="replace"))
        try:
            relation = factloom.Relation.load(path)
        except FactloomError as error:
            assert path.name in str(error), f"The error names no file: {error}"
            return
        relation.save(path)
        assert factloom.Relation.load(path).model == relation.model, "It is saved as another."
    with suppress(FactloomError):
        [row.cells() for row in stored_index().extract(relation, all=True)]


class Parser(NamedTuple):
    generate: Callable[[Random, int], str]  # given the most repeats of a stretch
    check: Callable[[str], None]


PARSERS = {
    "queries": Parser(random_query, check_query),
    "wikitext": Parser(lambda random, run: jumble(random, WIKITEXT, 50, run), check_wikitext),
    "tables": Parser(random_table, check_table),
    "relations": Parser(random_relation_file, check_relation_file),
    "html": Parser(lambda random, run: jumble(random, HTML, 40, run), check_html),
    "prose": Parser(
        lambda random, _: jumble(random, PROSE, 80, 30),
        lambda text: check_tagging(Document(text, "Tarn of Ulm")),
    ),
}


def interrupt(*_: object) -> None:
    raise TimeoutError(f"It took over {HANG_SECONDS} seconds.")


def fuzz(name: str, seconds: float, first_seed: int) -> int:
    """Prints the first case that fails at each line of code, and returns how many fail."""
    places, failures, deadline = set(), 0, time.process_time() + seconds
    for seed in count(first_seed):
        if time.process_time() > deadline:
            break
        case = PARSERS[name].generate(Random(seed), LONGEST_RUN)
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            PARSERS[name].check(case)
        except Exception as error:
            failures, last = failures + 1, traceback.extract_tb(error.__traceback__)[-1]
            if isinstance(error, TimeoutError):
                last = traceback.extract_tb(error.__traceback__)[-2]
            if (place := f"{last.filename}:{last.lineno}") not in places:
                places.add(place)
                print(f"{name}, seed {seed}, {place}: {error!r:.200}\n  {case!r:.300}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {seed - first_seed:,} cases, {failures:,} failures", flush=True)
    return failures


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=600, help="of CPU, for each parser")
    options.add_argument("--parsers", nargs="+", choices=PARSERS, default=list(PARSERS))
    options.add_argument("--first-seed", type=int, default=0)
    given = options.parse_args()
    signal.signal(signal.SIGPROF, interrupt)
    sys.exit(sum(fuzz(name, given.seconds, given.first_seed) for name in given.parsers) > 0)


if __name__ == "__main__":
    main()
