"""Shows a table of rows: on a terminal, down a pipe, or in a file."""

import io
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from factloom.cli.terminal import counted, note, printable
from factloom.errors import FactloomError
from factloom.results.formats import WRITERS, format_of
from factloom.results.rows import Row, Rows
from factloom.results.support import EVIDENCE_KEPT

if TYPE_CHECKING:
    from rich.text import Text

_TERMINAL_ROWS = 20
_TEXT_FORMATS = ("csv", "tsv", "jsonl", "nt")
_LEAD_IN, _LONGEST_EXCERPT = 50, 200  # characters of a long sentence on a terminal


@Parameter(name="*", group="Output")
@dataclass(frozen=True)
class OutputOptions:
    output: Annotated[
        Path | None, Parameter(alias="-o", help="Write to this file, in its extension's format.")
    ] = None
    format: Annotated[str | None, Parameter(help=f"One of table, {', '.join(WRITERS)}.")] = None
    limit: Annotated[
        int | None, Parameter(help="The most rows. A terminal gets 20; files and pipes get all.")
    ] = None
    all: Annotated[bool, Parameter(help="Show the rows below the cut-off too.")] = False
    evidence: Annotated[int, Parameter(help="Sentences a row, in JSON Lines.")] = EVIDENCE_KEPT

    def __post_init__(self) -> None:
        """A mistake here should not cost the user a long run."""
        if self._format == "table":
            return
        format_of(self.output or "--format", self._format)
        if self.output and not self.output.parent.is_dir():
            raise FactloomError(f"{self.output}: its folder does not exist. Create it first.")
        if not self.output and sys.stdout.isatty() and self._format not in _TEXT_FORMATS:
            raise FactloomError(f"{self._format} is not for a terminal. Add --output FILE.")

    @property
    def _format(self) -> str:
        if self.output:
            return format_of(self.output, self.format)
        return (self.format or ("table" if sys.stdout.isatty() else "csv")).lower()

    @property
    def selection(self) -> dict[str, Any]:
        """The arguments that choose rows, for any method that returns `Rows`."""
        is_glance = self.limit is None and self._format == "table"
        limit = _TERMINAL_ROWS if is_glance else self.limit
        return {"limit": limit, "all": self.all, "evidence": self.evidence}

    def spare(self, *inputs: str | Path | None) -> None:
        """Refuses to write over a file that this run reads. An input may be given as NAME=FILE."""
        paths = (
            Path(part)
            for each in inputs
            if each
            for part in (each, str(each).partition("=")[2])
            if part
        )
        if (
            self.output
            and self.output.exists()
            and any(p.exists() and p.samefile(self.output) for p in paths)
        ):
            raise FactloomError(
                f"{self.output} is an input of this command. Name another --output."
            )

    def show(self, rows: Rows) -> None:
        shown = counted(rows.total, "row")
        if len(rows) < rows.total:
            shown = f"{len(rows):,} of {shown}"
        if rows.below_cutoff and not self.all:
            shown += f"; --all adds {rows.below_cutoff:,} below the cut-off"
        if self.output:
            rows.save(self.output, self._format)
            note(f"Wrote {self.output}: {shown}.")
        elif self._format == "table":
            print_table(rows, shown)
        elif sys.stdout.isatty():
            WRITERS[self._format](rows, written := io.BytesIO())
            sys.stdout.write(printable(written.getvalue().decode()))
        else:
            WRITERS[self._format](rows, sys.stdout.buffer)
        sys.stdout.flush()  # so that the notes come after the rows where both go to one place
        note(*rows.notes)


def print_table(rows: Rows, caption: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in rows.value_columns:
        table.add_column(Text(printable(name)), overflow="fold", max_width=32)
    table.add_column("score", justify="right")
    table.add_column("count", justify="right")
    table.add_column("evidence", overflow="fold")
    for row in rows:
        names = (Text(printable(name), "bold" if row.kept else "dim") for name in row.names)
        score = f"{row.score:.2f}" if 0.01 <= abs(row.score) < 1e4 else f"{row.score:.2g}"
        table.add_row(*names, score if row.kept else f"({score})", f"{row.count:,}", _excerpt(row))
    Console().print(table, Text(caption, "dim"))


def _excerpt(row: Row) -> Text:
    from rich.text import Text

    if row.inferred:
        return Text(printable(row.source), "italic")
    evidence = row.best_evidence
    if evidence is None:
        return Text("given as an example; no sentence matches", "dim")
    text = Text(printable(evidence.sentence))
    for start, end in evidence.spans.values():
        text.stylize("bold cyan", start, end)
    if len(text) > _LONGEST_EXCERPT:
        first = max(min((start for start, _ in evidence.spans.values()), default=0) - _LEAD_IN, 0)
        is_cut = first + _LONGEST_EXCERPT < len(text)
        text = Text.assemble(
            "…" * bool(first), text[first : first + _LONGEST_EXCERPT], "…" * is_cut
        )
    return text.append(f"  {printable(evidence.source)}", "dim")
