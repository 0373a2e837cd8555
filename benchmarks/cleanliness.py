"""Prints random prose sentences of each corpus and sample, as an index stores them.

    python benchmarks/cleanliness.py --shared PATH --work DIR --seed 1

Read them, and count those that hold markup or a hole left by a template. Of a large input,
only a random sample of documents is indexed, and its heading says so.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from corpora import parser, unpack

import factloom
from factloom.sources.document import Document, FieldNames
from factloom.sources.inputs import Inputs

DOCUMENTS = 300
SENTENCES = 200


def documents_of(source: Path) -> Iterator[Document]:
    with Inputs(source, FieldNames()) as inputs:
        for batch in inputs.batches():
            for found in batch.read():
                if not isinstance(found, Document):
                    if found.error:
                        raise SystemExit(found.error)
                elif not found.redirect:
                    yield found


def some_of(source: Path, chance: random.Random) -> tuple[list[Path | Document], int]:
    """A reservoir sample of its documents, and how many it has."""
    kept: list[Path | Document] = []
    total = 0
    everything = sorted(source.rglob("*.html")) if source.is_dir() else documents_of(source)
    for total, document in enumerate(everything, 1):
        if total <= DOCUMENTS:
            kept.append(document)
        elif (place := chance.randrange(total)) < DOCUMENTS:
            kept[place] = document
    return kept, total


def prose_of(index: factloom.Index) -> Iterator[str]:
    for segment in index.snapshot.segments:
        yield from map(segment.sentence_text, (~segment.sentence_is_cell).nonzero()[0].tolist())


def show(source: Path, work: Path, seed: int) -> None:
    chance = random.Random(seed)
    documents, total = some_of(source, chance)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        inputs = documents if total > DOCUMENTS else [source]
        sentences = list(prose_of(factloom.build(Path(scratch, "index"), inputs, jobs=1)))
    shown = chance.sample(sentences, min(SENTENCES, len(sentences)))
    print(
        f"## {source.name}: {len(shown)} of {len(sentences):,} sentences,"
        f" from {len(documents)} of {total:,} documents"
    )
    for number, sentence in enumerate(shown, 1):
        print(number, " ".join(sentence.split()), flush=True)


def main() -> None:
    options = parser(__doc__.splitlines()[0])
    options.add_argument("--seed", type=int, default=1, help="picks the documents and sentences")
    options.add_argument("--only", nargs="+", default=[""], help="beginnings of the inputs' names")
    given = options.parse_args()
    samples = sorted((given.shared / "samples").iterdir())
    for source in [*unpack(given.shared, given.work, []), *samples]:
        if source.name.startswith(tuple(given.only)):
            show(source, given.work, given.seed)


if __name__ == "__main__":
    main()
