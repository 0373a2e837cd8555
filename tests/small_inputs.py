"""Writes small input files, and reads results back as plain values."""

import json
from xml.sax.saxutils import escape, quoteattr


def found(index, query, **options):
    """The rows as a set: of names if the query has one variable, else of tuples."""
    rows = index.query(query, **options)
    return {row.names if len(row.names) > 1 else row.names[0] for row in rows}


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def write_dump(path, pages):
    """`pages` maps titles to wikitext. `>Tarn` stands for a redirect to Tarn."""
    parts = []
    for title, text in pages.items():
        redirect = f"<redirect title={quoteattr(text[1:])}/>" if text.startswith(">") else ""
        body = escape(f"#REDIRECT [[{text[1:]}]]" if redirect else text)
        parts.append(
            f"<page><title>{escape(title)}</title><ns>0</ns>{redirect}"
            f"<revision><text>{body}</text></revision></page>\n"
        )
    path.write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        f"<base>https://wiki.example/wiki/Start</base></siteinfo>{''.join(parts)}</mediawiki>",
        encoding="utf-8",
    )
    return path


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}
