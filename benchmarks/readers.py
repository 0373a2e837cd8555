"""Times a whole index build against other libraries' parsing alone, on one core.

    python benchmarks/readers.py --shared PATH --work DIR

Both sides get the same pages. Times are CPU seconds, which other load on the machine sways least.
"""

import argparse
import bz2
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import mwparserfromhell
import trafilatura
from lxml import etree

import factloom

HTML_CORPORA = ("nobel", "wiki-2008", "wiki-tables")


def cpu_seconds(job: Callable[[], object]) -> float:
    """Of this process and of any children that it waited for."""
    before = sum(os.times()[:4])
    job()
    return sum(os.times()[:4]) - before


def build(source: Path, work: Path) -> None:
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        factloom.build(Path(scratch, "index"), [source], jobs=1)


def unpack(shared: Path, work: Path, name: str) -> Path:
    command = [sys.executable, str(shared / "corpora" / "unpack"), str(work), name]
    return Path(subprocess.check_output(command, text=True).strip())


def report(corpus: str, size: int, peer: str, ours: float, theirs: float) -> None:
    cells = f"{size / 1e6:.0f} | {ours:.1f} | {peer} | {theirs:.1f} | {theirs / ours:.1f}"
    print(f"| {corpus} | {cells} |", flush=True)


def compare_wikitext(archive: Path, work: Path, every: int) -> None:
    dump = work / archive.stem  # decompressed first, since the peer is not charged for that
    export = etree.fromstring(bz2.decompress(archive.read_bytes()))
    for number, page in enumerate(export.findall("{*}page")):
        if number % every:
            export.remove(page)
    dump.write_bytes(etree.tostring(export, encoding="utf-8"))
    pages = [text.text or "" for text in export.iterfind(".//{*}text")]
    ours = cpu_seconds(lambda: build(dump, work))
    theirs = cpu_seconds(lambda: sum(1 for _ in map(mwparserfromhell.parse, pages)))
    report(dump.stem, dump.stat().st_size, "mwparserfromhell.parse", ours, theirs)


def compare_html(folder: Path, work: Path, every: int) -> None:
    files = sorted(folder.rglob("*.html"))[::every]
    pages = [file.read_bytes() for file in files]
    with tempfile.TemporaryDirectory(dir=work) as sample:
        for file in files:
            copy = sample / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        ours = cpu_seconds(lambda: build(Path(sample), work))
    theirs = cpu_seconds(lambda: sum(1 for _ in map(trafilatura.extract, pages)))
    report(folder.name, sum(map(len, pages)), "trafilatura.extract", ours, theirs)


def warm_up(work: Path) -> None:
    """Imports and compilation are paid once, whatever the input's size."""
    page = work / "warm-up.html"
    page.write_text("<p>Tarn is the capital of Vestia.</p>")
    build(page, work)
    trafilatura.extract(page.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, required=True, help="the folder with corpora/")
    parser.add_argument("--work", type=Path, required=True, help="where to unpack and index")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    options = parser.parse_args()
    shared, work = options.shared, options.work
    work.mkdir(parents=True, exist_ok=True)
    warm_up(work)
    print("| Corpus | MB | factloom.build, s | Peer | Peer, s | Times as fast |")
    print("| --- | --- | --- | --- | --- | --- |")
    compare_wikitext(unpack(shared, work, "musicians"), work, options.every)
    for name in HTML_CORPORA:
        compare_html(unpack(shared, work, name), work, options.every)


if __name__ == "__main__":
    main()
