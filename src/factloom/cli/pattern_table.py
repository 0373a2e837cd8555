"""Prints ranked patterns."""

import csv
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import orjson

from factloom.cli.terminal import counted, printable
from factloom.results.formats import spreadsheet_text

if TYPE_CHECKING:
    from factloom.learn.relation import RankedPattern

_TERMINAL_PATTERNS = 20
_COLUMNS = ("pattern", "precision", "recall", "f", "example")


def print_patterns(patterns: Sequence[RankedPattern], format: str, limit: int | None) -> None:
    shown = patterns[: _TERMINAL_PATTERNS if limit is None and format == "table" else limit]
    records = [(p.query, p.precision, p.recall, round(p.f, 3), p.example) for p in shown]
    if format == "csv":
        cells = (map(spreadsheet_text, record) for record in records)
        csv.writer(sys.stdout, lineterminator="\n").writerows([_COLUMNS, *cells])
    elif format == "jsonl":
        for record in records:
            print(orjson.dumps(dict(zip(_COLUMNS, record, strict=True))).decode())
    else:
        _print_for_reading(shown, len(patterns))


def _print_for_reading(patterns: Sequence[RankedPattern], total: int) -> None:
    """A pattern is never wrapped, so that it can be copied into a query."""
    from rich.console import Console
    from rich.text import Text

    console = Console()
    console.print(Text("precision  recall  pattern, and an example", "bold"))
    for pattern in patterns:
        figures = f"{pattern.precision:9.2f}  {pattern.recall:6.2f}  "
        console.print(Text.assemble(figures, (printable(pattern.query), "cyan")), soft_wrap=True)
        if pattern.example:
            example = Text(" " * len(figures) + printable(pattern.example), "dim")
            console.print(example, no_wrap=True, overflow="ellipsis")
    part = f"{len(patterns)} of " * (len(patterns) < total)
    console.print(Text(part + counted(total, "pattern"), "dim"))
