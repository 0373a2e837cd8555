"""Describing, checking and pruning an index."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from factloom.errors import InputError
from factloom.index.arrayfile import verify
from factloom.index.liveness import LiveCounts
from factloom.index.manifest import FORMAT_VERSION, Manifest
from factloom.index.paging import release
from factloom.index.segment import DocumentRecord
from factloom.index.snapshot import Snapshot
from factloom.index.writer import writing


@dataclass(frozen=True)
class Info:
    documents: int
    redirects: int
    sentences: int
    tokens: int
    mentions: int
    entities: int
    tables: int
    segments: int
    bytes: int
    format: int
    fields: list[str]  # usable in `where`
    types: dict[str, int]  # categories, infobox kinds and taggers' labels, commonest first


def describe(snapshot: Snapshot) -> Info:
    totals: Counter[str] = Counter()
    types: Counter[str] = Counter()
    for segment in snapshot.segments:
        arrays, is_live = segment.arrays, segment.is_live
        is_redirect = arrays["document.redirect_keys"] >= 0
        live = LiveCounts(segment, is_live)
        totals.update(
            documents=int((is_live & ~is_redirect).sum()),
            redirects=int((is_live & is_redirect).sum()),
            sentences=live.sentences(),
            tokens=live.tokens(),
            mentions=live.mentions(),
            tables=int(arrays["document.table_counts"][is_live].sum()),
        )
        uses = np.bincount(arrays["labelled.labels"][is_live[arrays["labelled.documents"]]])
        types.update({segment.labels[n]: int(uses[n]) for n in uses.nonzero()[0].tolist()})
        release([segment.keys.kinds])
    counted = ("documents", "redirects", "sentences", "tokens", "mentions", "tables")
    return Info(
        **{name: totals[name] for name in counted},
        entities=len(snapshot.catalogue),
        segments=len(snapshot.segments),
        bytes=sum(stored.size for stored in snapshot.manifest.files),
        format=FORMAT_VERSION,
        fields=sorted({name for segment in snapshot.segments for name in segment.field_columns}),
        types=dict(sorted(types.items(), key=lambda item: (-item[1], item[0]))),
    )


def check(snapshot: Snapshot) -> None:
    """A file may vanish meanwhile. Opening again names it, or finds a writer's newer commit."""
    while True:
        try:
            for stored in snapshot.manifest.files:
                verify(snapshot.folder, stored)
            return
        except FileNotFoundError:
            snapshot = Snapshot.open(snapshot.folder)


def remove(folder: Path, sources: Sequence[str]) -> int:
    """Removes the documents with these URLs, or from these files or folders. Returns how many."""
    Manifest.read(folder)
    names = {source: source for source in sources}
    names |= {str(Path(source).expanduser().resolve()): source for source in sources if source}
    with writing(folder) as writer:
        matched, removed = set(), 0
        for segment, is_live in zip(writer.segments, writer.live, strict=True):
            names_of_file: dict[str, set[str]] = {}
            for document in is_live.nonzero()[0].tolist():
                if found := _names_of(segment.record(document), names_of_file) & names.keys():
                    matched |= {names[name] for name in found}
                    is_live[document], removed = False, removed + 1
        if unmatched := [source for source in sources if source not in matched]:
            raise InputError(
                f"{folder} holds no document from {unmatched[0]}, so nothing was removed. "
                "Name a document's URL, or a file or folder that was indexed."
            )
        writer.commit(purge=True)
        return removed


def _names_of(record: DocumentRecord, names_of_file: dict[str, set[str]]) -> set[str]:
    if record.file not in names_of_file:
        names_of_file[record.file] = {record.file, *map(str, Path(record.file).parents)}
    return (names_of_file[record.file] | {record.url}) - {"", "."}
