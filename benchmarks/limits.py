"""Tries each limit of docs/limits.md from both sides, under a cap on memory and CPU time.

    python benchmarks/limits.py [--only WORD...]

Just inside a limit the command must succeed; just past it, it must give that limit's message. The
quick trials also run in tests/test_limits.py. The caps need a POSIX system.
"""

import argparse
import gzip
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import Random
from typing import NamedTuple

import docx
import openpyxl
import pyarrow
import pyarrow.parquet

import factloom

MEMORY_CAP, CPU_CAP = 6 * 10**9, 120  # bytes reserved, touched or not, and seconds
MB = 10**6
UNPACKED = 80 * MB  # past the size at which any ratio is allowed
Command = list[str | Path]


class Trial(NamedTuple):
    command: Callable[[Path, int], Command]  # makes its input in a folder, at a size
    inside: int
    past: int
    message: str
    is_quick: bool = False


def prose(size: int) -> str:
    sentences = "".join(f"Then Port{n} sold {n} tons of rope to Ada Venn. " for n in range(5000))
    return (sentences * (size // len(sentences) + 1))[:size]


def indexing(folder: Path, name: str, content: str | bytes) -> Command:
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return ["index", folder / "index", folder / name, "--jobs", "1"]


def file_of(name: str, content: Callable[[int], str | bytes]) -> Callable[[Path, int], Command]:
    return lambda folder, size: indexing(folder, name, content(size))


def page_of(size: int) -> str:
    return (f"<p>{prose(1000)}</p>\n" * (size // 1000))[:size]


def dump_of(*revisions: str) -> str:
    texts = "".join(f"<revision><text>{text}</text></revision>" for text in revisions)
    return f"<mediawiki><page><title>Tarn</title><ns>0</ns>{texts}</page></mediawiki>"


def warc_of(size: int) -> bytes:
    """The second record keeps the input from being empty if the first is skipped."""
    head = "WARC/1.0\r\nWARC-Type: resource\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n"
    return "".join(f"{head.format(n)}\r\n{prose(n)}\r\n\r\n" for n in (size, 100)).encode()


def table_of(cells: int) -> str:
    row = "<tr>" + "".join(f"<td>Port{n}" for n in range(100))
    return f"<p>Ports.</p><table>{row * -(-cells // 100)}</table>"


def spans_of(cells: int) -> str:
    table = "{|\n|rowspan=100 colspan=999|a||b\n" + "|-\n|c\n" * 99 + "|}\n"
    return dump_of("Ports.\n" + table * -(-cells // 100_000))


def padded_lines(ratio: int, pack: Callable[[bytes], bytes]) -> bytes:
    """JSON Lines that pack to this ratio: noise, which does not pack, and blank padding."""
    padding = (b'{"text": "Tarn"}' + b" " * MB + b"\n") * (UNPACKED // MB)
    noise = Random(0).randbytes(UNPACKED // ratio - len(pack(padding)))
    return pack(json.dumps({"text": "Tarn", "noise": noise.hex()}).encode() + b"\n" + padding)


def zipped(content: bytes, name: str = "a.jsonl", into: bytes = b"") -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(into), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def office_file(save: Callable[[io.BytesIO], object], ratio: int) -> bytes:
    save(plain := io.BytesIO())
    return padded_lines(ratio, partial(zipped, name="padding", into=plain.getvalue()))


def save_docx(file: io.BytesIO) -> None:
    (document := docx.Document()).add_paragraph("We saw Tarn.")
    document.save(file)


def save_workbook(file: io.BytesIO) -> None:
    sheet = (workbook := openpyxl.Workbook()).active
    sheet["A1"], sheet["A2"] = "text", "We saw Tarn."
    workbook.save(file)


def parquet_of(ratio: int) -> bytes:
    """One text, repeated, is stored once."""
    text = Random(0).randbytes(UNPACKED // ratio // 2).hex()
    table = pyarrow.table({"text": ["We saw Tarn."] * ratio, "noise": [[text]] * ratio})
    pyarrow.parquet.write_table(table, file := io.BytesIO(), compression="none")
    return file.getvalue()


def served(folder: Path, body: bytes, delay: int = 0) -> Command:
    """Answers one request on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(delay)
            self.send_response(200)
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # the client hangs up on purpose
    threading.Thread(target=server.handle_request, daemon=True).start()
    return ["index", folder / "index", f"http://127.0.0.1:{server.server_port}/a.jsonl"]


def asking(folder: Path, query: str, texts: list[str]) -> Command:
    factloom.build(folder / "index", [{"text": text} for text in texts], jobs=1)
    return ["query", folder / "index", query, "--limit", "1"]


def query_of(query: Callable[[int], str]) -> Callable[[Path, int], Command]:
    return lambda folder, size: asking(folder, query(size), ["We saw Pell" + " a" * 70])


def many_matches(folder: Path, millions: int) -> Command:
    words = [f"w{n}" for n in range(millions)]
    text = f"{' '.join(words)}. " + "We saw Tarn, saw Ulm, saw Orm and saw Pell. " * 250
    query = " OR ".join(f'"saw $x" WITH "{word}"' for word in words)
    return asking(folder, query, [f"{n}. {text}" for n in range(1000)])


def product_of(names: int, times: int, folder: Path) -> Command:
    """Pairs every name with every other, so many times over."""
    text = " ".join(f"We saw Port{n} and met Ship{n}." for n in range(names))
    pairs = '("saw $x" AND "met $y")'
    return asking(folder, " AND ".join([pairs] * times), [text])


TOO_LARGE, BOMB, CELLS = "over the limit of 64 MB", "over 200 times", "more than 1,000,000 cells"
SIZES, RATIOS = (63_900_000, 64_100_000, TOO_LARGE), (170, 250, BOMB)
TRIALS = {
    "document: line": Trial(file_of("a.jsonl", lambda n: json.dumps({"text": prose(n)})), *SIZES),
    "document: JSON": Trial(file_of("a.json", lambda n: json.dumps([{"text": prose(n)}])), *SIZES),
    "document: CSV": Trial(file_of("a.csv", lambda n: f"id,text\n1,{prose(n)}\n"), *SIZES),
    "document: text": Trial(file_of("a.txt", prose), *SIZES),
    "document: short words": Trial(file_of("a.txt", lambda n: "A, b. " * (n // 6)), *SIZES),
    "document: odd spaces": Trial(file_of("a.txt", lambda n: "a\t" * (n // 2)), *SIZES),
    "document: Markdown": Trial(
        file_of("a.md", lambda n: page_of(n).replace("<p>", "\n\n\n")), *SIZES
    ),
    "document: HTML": Trial(file_of("a.html", page_of), *SIZES),
    "document: wikitext": Trial(file_of("a.xml", lambda n: dump_of(prose(n))), *SIZES),
    "document: tables": Trial(
        file_of("a.xml", lambda n: dump_of(f"{{|\n!a!!{prose(n // 999)}" + "\n|-\n|A||b" * 999)),
        *(63 * MB, 65 * MB, TOO_LARGE),
    ),
    "decompression: gzip": Trial(
        file_of("a.jsonl.gz", partial(padded_lines, pack=gzip.compress)), *RATIOS
    ),
    "decompression: zip": Trial(file_of("a.zip", partial(padded_lines, pack=zipped)), *RATIOS),
    "decompression: DOCX": Trial(file_of("a.docx", partial(office_file, save_docx)), *RATIOS),
    "decompression: xlsx": Trial(file_of("a.xlsx", partial(office_file, save_workbook)), *RATIOS),
    "decompression: Parquet": Trial(file_of("a.parquet", parquet_of), *RATIOS),
    "decompression: HTTP": Trial(
        lambda folder, ratio: served(folder, padded_lines(ratio, gzip.compress)), *RATIOS
    ),
    "silent server": Trial(
        lambda folder, delay: served(folder, gzip.compress(b'{"text": "Tarn"}'), delay),
        *(55, 65, "timed out"),
    ),
    "cells: written": Trial(file_of("a.html", table_of), 1_000_000, 1_000_001, CELLS),
    "cells: spanned": Trial(file_of("a.xml", spans_of), 1_000_000, 1_000_001, CELLS, True),
    "nesting: HTML": Trial(
        file_of("a.html", lambda n: "<div>" * n + "<p>We saw Tarn."), 2000, 2001, "nest over", True
    ),
    "open elements": Trial(
        file_of("a.html", lambda n: "<p>We saw Tarn.</p>" + "<note>" * n),
        *(31_000, 32_000, "open at once", True),
    ),
    "stray text in tables": Trial(
        file_of("a.html", lambda n: "<table>" + "<tr>We saw Ulm<td>Tarn" * n),
        *(10_000, 10_001, "outside their cells", True),
    ),
    "nesting: templates": Trial(
        file_of("a.xml", lambda n: dump_of("It is " + "{{nowrap|" * n + "Tarn" + "}}" * n)),
        *(100, 101, "nested over", True),
    ),
    "page of a dump": Trial(
        file_of("a.xml", lambda n: dump_of(*[prose(MB)] * n)), 255, 259, "more than 256 MB"
    ),
    "response in a WARC": Trial(file_of("a.warc", warc_of), *SIZES[:2], "oversized response"),
    "query: length": Trial(query_of("saw $x".ljust), 20_000, 20_001, "longer than", True),
    "query: clauses": Trial(
        query_of(lambda n: " OR ".join(['"saw $x"', *(f'"w{i} $x"' for i in range(1, n))])),
        *(256, 257, "more than 256 clauses", True),
    ),
    "query: elements": Trial(query_of(lambda n: "$x" + " a" * (n - 1)), 64, 65, "than 64", True),
    "query: nesting": Trial(
        query_of(lambda n: '("saw $x" AND ' * n + '"$x a"' + ")" * n), 32, 33, "than 32", True
    ),
    "query: matches": Trial(many_matches, 19, 21, "too many ways"),
    "query: join": Trial(lambda folder, n: product_of(n, 1, folder), 3872, 3874, "The join would"),
    "query: rows": Trial(lambda folder, n: product_of(1000, n, folder), 19, 21, "between them"),
}


def capped() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def fault_at(trial: Trial, size: int) -> str:
    """What went wrong at this size, if anything."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-m", "factloom", *trial.command(Path(folder), size)],
            capture_output=True,
            text=True,
            preexec_fn=capped,
            env=os.environ | {"no_proxy": "127.0.0.1", "OPENBLAS_NUM_THREADS": "1"},
        )
    said = " ".join(done.stderr.split())
    is_refused = trial.message in said and "Traceback" not in said
    is_right = is_refused if size == trial.past else done.returncode == 0 and not is_refused
    return "" if is_right else f"exit status {done.returncode}: {said[-200:]}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", nargs="+", default=[""], help="words in the trials' names")
    words, has_failed = options.parse_args().only, False
    print("| Limit | Inside | Past |\n| --- | --- | --- |")
    for name, trial in TRIALS.items():
        if any(word in name for word in words):
            inside, past = fault_at(trial, trial.inside), fault_at(trial, trial.past)
            cells = f"{trial.inside:,}: {inside or 'works'} | {trial.past:,}: {past or 'refused'}"
            print(f"| {name} | {cells} |", flush=True)
            has_failed |= bool(inside or past)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
