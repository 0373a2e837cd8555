"""What the benchmarks share: their options, the unpacked corpora, and indexes built from them."""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import factloom


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--shared", type=Path, required=True, help="the corpora and tasks")
    options.add_argument(
        "--work", type=Path, required=True, help="a scratch folder, kept for reuse"
    )
    return options


def unpack(shared: Path, work: Path, names: Sequence[str]) -> list[Path]:
    command = [sys.executable, shared / "corpora" / "unpack", work / "corpora", *names]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [Path(line) for line in printed.splitlines()]


def index_of(
    shared: Path, work: Path, names: Sequence[str], *, titled: bool = True
) -> factloom.Index:
    """Builds the index once. Delete it from the work folder after a change to indexing."""
    path = work / f"{'+'.join(names)}{'' if titled else '-untitled'}.idx"
    if (path / "factloom.json").exists():
        return factloom.open(path)
    inputs = unpack(shared, work, names)
    return factloom.build(path, inputs if titled else list(map(_untitled, inputs)))


def _untitled(corpus: Path) -> Path:
    path = corpus.with_stem(f"{corpus.stem}-untitled")
    if not path.exists():
        with corpus.open("rb") as lines, path.open("w") as untitled:
            for record in map(json.loads, lines):
                del record["title"]
                print(json.dumps(record), file=untitled)
    return path
