"""Shows a table in a notebook, with the names marked in their evidence."""

from html import escape

from factloom.results.evidence import Evidence
from factloom.results.rows import Row, Rows

_ROWS_SHOWN = 20
# Translucent, so that they suit a light notebook and a dark one.
_TINTS = ("#3b82f640", "#f59e0b48", "#10b98140", "#d946ef38")
_LEFT = 'style="text-align:left"'


def as_html(rows: Rows) -> str:
    shown = rows[:_ROWS_SHOWN]
    columns = [*rows.value_columns, *(rows.own_columns[n] for n in ("score", "count", "evidence"))]
    header = "".join(f"<th {_LEFT}>{_text(name)}</th>" for name in columns)
    tints = dict(zip(rows.findings.domains, _TINTS * len(rows.value_columns), strict=False))
    body = "".join(_row(row, tints) for row in shown)
    count = f"{len(shown)} of " * (len(shown) < rows.total) + f"{rows.total:,} row"
    notes = "".join(f"<br>{_text(note)}" for note in rows.notes)
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{count}{'s' * (rows.total != 1)}{notes}</p></div>"
    )


def _text(text: str) -> str:
    """Notebooks typeset what lies between two dollar signs, unless each is in its own element."""
    return escape(text).replace("$", "<span>$</span>")


def _row(row: Row, tints: dict[str, str]) -> str:
    names = "".join(f"<td {_LEFT}><b>{_text(name)}</b></td>" for name in row.names)
    sentence = _marked(row.best_evidence, tints) if row.best_evidence else ""
    faded = "" if row.kept else ' style="opacity:.55"'
    return (
        f"<tr{faded}>{names}<td>{row.score:.3g}</td><td>{row.count:,}</td>"
        f'<td {_LEFT}>{sentence} <small style="opacity:.7">{_text(row.source)}</small></td></tr>'
    )


def _marked(evidence: Evidence, tints: dict[str, str]) -> str:
    sentence, pieces, done = evidence.sentence, [], 0
    for variable, (start, end) in sorted(evidence.spans.items(), key=lambda span: span[1]):
        if start >= done:
            style = f"background:{tints.get(variable, _TINTS[-1])};color:inherit"
            name = f'<mark style="{style}">{_text(sentence[start:end])}</mark>'
            pieces += [_text(sentence[done:start]), name]
            done = end
    return "".join([*pieces, _text(sentence[done:])])
