"""Rewrites segments as one, with no trace of their dead documents and no new analysis."""

from collections.abc import Sequence

import numpy as np
import orjson

from factloom.arrays import Array, distinct, numbered, offsets_of, ranges
from factloom.index.encoding import layer_arrays, record_arrays
from factloom.index.keys import KeyColumns, key_arrays
from factloom.index.layer import Layer
from factloom.index.liveness import LiveCounts
from factloom.index.packing import pack
from factloom.index.segment import Segment
from factloom.index.strings import Strings
from factloom.index.words import as_words, word_arrays
from factloom.mentions.analysis import Spans
from factloom.mentions.keys import spellings_of
from factloom.text.interning import Interner
from factloom.text.sentences import PADDING

_FAN_IN = 8  # segments of like size that merge, so a document is rewritten only a few times
_SMALL = 1_500_000  # positions; _FAN_IN of these make about one full segment
_MOST_DEAD = 0.25  # of a segment's sentences
_LAYERS = ("mention", "part")


def merge_plan(segments: Sequence[Segment], live: Sequence[Array], purge: bool) -> list[list[int]]:
    """The groups of segments to rewrite. With `purge`, no dead document may stay."""
    tiers: dict[int, list[int]] = {}
    groups, wasteful = [], []
    for number, (segment, is_live) in enumerate(zip(segments, live, strict=True)):
        lengths = np.bincount(segment.sentence_documents, minlength=len(is_live)) + 1
        dead_share = lengths[~is_live].sum() / lengths.sum()
        if dead_share > (0 if purge else _MOST_DEAD):
            wasteful.append(number)
        if (size := len(segment.words) * (1 - dead_share)) < _SMALL:
            tier = tiers.setdefault(int(np.emath.logn(_FAN_IN, _SMALL / max(size, 1))), [])
            tier.append(number)
            if len(tier) == _FAN_IN:
                groups.append(tier[:])
                tier.clear()
    return groups + [[n] for n in wasteful if not any(n in group for group in groups)]


class _Kept:
    """Which items of one sort survive from each segment. They are renumbered end to end."""

    def __init__(self, segments: Sequence[Segment], items: Sequence[Array]) -> None:
        self._segments, self.items = segments, [distinct(own[own >= 0]) for own in items]
        self._firsts = offsets_of([len(own) for own in self.items])

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def each(self, name: str) -> list[Array]:
        return self.among([segment.arrays[name] for segment in self._segments])

    def among(self, columns: Sequence[Array]) -> list[Array]:
        return [column[own] for column, own in zip(columns, self.items, strict=True)]

    def columns(self, *names: str) -> dict[str, Array]:
        return {name: np.concatenate(self.each(name)) for name in names}

    def strings(self, name: str) -> list[str]:
        stored = (Strings(segment.arrays, name) for segment in self._segments)
        return [s[n] for s, own in zip(stored, self.items, strict=True) for n in own.tolist()]

    def renumbered(self, references: Sequence[Array]) -> Array:
        """The new numbers of each segment's references to these items; -1 stays."""
        parts = zip(references, self.items, self._firsts, strict=False)
        return np.concatenate(
            [np.where(old >= 0, own.searchsorted(old) + first, -1) for old, own, first in parts]
        ).astype(np.int32)


def _united(*references: Sequence[Array]) -> list[Array]:
    return [np.concatenate(own) for own in zip(*references, strict=True)]


class Merger:
    def __init__(self, segments: Sequence[Segment], live: Sequence[Array]) -> None:
        self._segments = segments

        def kept(owners: Sequence[Array]) -> _Kept:
            alive = [is_live[own].nonzero()[0] for is_live, own in zip(live, owners, strict=True)]
            return _Kept(segments, alive)

        self._documents = _Kept(segments, [is_live.nonzero()[0] for is_live in live])
        self._sentences = kept([s.sentence_documents for s in segments])
        self._cells = kept([s.sentence_documents[s.arrays["cell.sentences"]] for s in segments])
        self._labelled = kept([s.arrays["labelled.documents"] for s in segments])
        self._spans = {
            name: kept([s.documents_at(s.arrays[f"{name}.starts"]) for s in segments])
            for name in _LAYERS
        }
        used = _united(
            *(self._spans[name].each(f"{name}.keys") for name in _LAYERS),
            *map(self._documents.each, ("document.subject_keys", "document.redirect_keys")),
        )
        self._key_columns = [
            segment.keys.columns()._replace(counts=LiveCounts(segment, is_live).of_keys())
            for segment, is_live in zip(segments, live, strict=True)
        ]
        referents = _Kept(segments, used).among([own.referents for own in self._key_columns])
        self._keys = _Kept(segments, _united(used, referents))

        self._odd = kept([s.documents_at(s.arrays["odd.positions"] + 1) for s in segments])

        starts, ends = self._sentences.columns("sentence.starts", "sentence.ends").values()
        offsets = offsets_of(ends - starts + 1)
        self._starts, self._lengths = offsets[:-1] + PADDING + 1, ends - starts
        self._shifts, self._positions = self._starts - starts, int(offsets[-1]) + 2 * PADDING

    def arrays(self) -> dict[str, Array]:
        mentions = self._mentions()
        return self._words(mentions) | mentions | self._key_arrays() | self._texts()

    def _laid_out(self, values: Array, lead: int = 0) -> Array:
        """Spreads values over the new sentences, and over `lead` positions before each."""
        laid_out = np.zeros(self._positions, np.int32)
        laid_out[ranges(self._starts - lead, self._lengths + lead)[1]] = values
        return laid_out

    def _shifts_at(self, positions: Sequence[Array]) -> Array:
        """How far the sentences at these positions of each segment move."""
        old = zip(self._segments, positions, strict=True)
        return self._shifts[
            self._sentences.renumbered([s.sentences.last_up_to(at) for s, at in old])
        ]

    def _words(self, mentions: dict[str, Array]) -> dict[str, Array]:
        words = list(
            map(Segment.words_of_sentences, self._segments, self._sentences.items, strict=True)
        )
        terms = [own >> 2 for own in words]
        kept = _Kept(self._segments, terms)
        hashes, flags = kept.columns("term.hashes", "term.flags").values()
        vocabulary, strings = Interner(self._positions), kept.strings("term.strings")
        numbers, examples = vocabulary.add(hashes)
        new_words = as_words(numbers[kept.renumbered(terms)], np.concatenate(words))
        spellings = [strings[example].encode() for example in examples.tolist()]
        return word_arrays(
            self._laid_out(new_words), vocabulary, flags[examples], spellings, mentions
        )

    def _mentions(self) -> dict[str, Array]:
        arrays = self._spans["mention"].columns("mention.members_after", "mention.members_before")
        for name, spans in self._spans.items():
            starts, ends = spans.columns(f"{name}.starts", f"{name}.ends").values()
            shifts = self._shifts_at(spans.each(f"{name}.starts"))
            keys = self._keys.renumbered(spans.each(f"{name}.keys"))
            moved = Spans(starts + shifts, ends + shifts, keys)
            arrays |= layer_arrays(name, moved, self._positions, len(self._keys))
        return arrays | self._spans["part"].columns("part.cuts")

    def _key_arrays(self) -> dict[str, Array]:
        keys, labelled = self._keys, self._labelled
        labels = _Kept(self._segments, labelled.each("labelled.labels"))
        label_numbers: dict[str, int] = {}
        names = labels.strings("label.strings")
        merged = np.array(
            [label_numbers.setdefault(n, len(label_numbers)) for n in names], np.int32
        )
        hashes = labels.columns("label.hashes")["label.hashes"]
        references = {
            "labelled.documents": (labelled, self._documents),
            "labelled.keys": (labelled, keys),
            "document.subject_keys": (self._documents, keys),
            "document.redirect_keys": (self._documents, keys),
        }
        return {
            **{name: to.renumbered(of.each(name)) for name, (of, to) in references.items()},
            **self._keys_and_strings(),
            "labelled.labels": merged[labels.renumbered(labelled.each("labelled.labels"))],
            "label.hashes": hashes[numbered(merged)[1]],
            **Strings.arrays("label.strings", list(label_numbers)),
        }

    def _keys_and_strings(self) -> dict[str, Array]:
        by_column = map(self._keys.among, zip(*self._key_columns, strict=True))
        kinds, counts, surfaces, targets, referents, first_words = by_column
        strings = _Kept(self._segments, _united(surfaces, targets))
        columns = KeyColumns(
            *(np.concatenate(kinds), np.concatenate(counts)),
            *(strings.renumbered(surfaces), strings.renumbered(targets)),
            *(self._keys.renumbered(referents), np.concatenate(first_words)),
        )
        name_hashes = np.concatenate(strings.each("string.name_hashes"))
        return key_arrays(columns, spellings_of(strings.strings("string"), name_hashes))

    def _texts(self) -> dict[str, Array]:
        documents, sentences = self._documents, self._sentences
        owned = zip(self._segments, documents.items, strict=True)
        places = [(segment, number) for segment, own in owned for number in own.tolist()]
        records = [segment.record(number) for segment, number in places]
        layer = Layer.of(
            self._starts, self._starts + self._lengths, self._positions, marks_ends=False
        )
        return {
            **layer.arrays("sentence"),
            **sentences.columns("sentence.text_starts", "sentence.is_cell", "sentence.hashes"),
            "sentence.documents": documents.renumbered(sentences.each("sentence.documents")),
            "cell.sentences": sentences.renumbered(self._cells.each("cell.sentences")),
            **self._cells.columns("cell.tables", "cell.rows", "cell.columns"),
            **self._pieces(),
            **record_arrays(
                [orjson.dumps(tuple(record)).decode() for record in records],
                [record.fields for record in records],
            ),
            **documents.columns("document.ids", "document.versions", "document.files"),
            **documents.columns("document.is_positional", "document.table_counts"),
        }

    def _pieces(self) -> dict[str, Array]:
        bounds = map(self._sentences.each, ("sentence.starts", "sentence.ends"))
        is_spaced = [
            segment.text.is_spaced[ranges(starts - 1, ends - starts + 1)[1]]
            for segment, starts, ends in zip(self._segments, *bounds, strict=True)
        ]
        odd = self._odd.each("odd.positions")
        shifts = self._shifts_at([positions + 1 for positions in odd])
        spaces = self._laid_out(np.concatenate(is_spaced), lead=1).astype(bool)
        return {
            "text.is_spaced": pack(spaces, self._positions),
            "odd.positions": (np.concatenate(odd) + shifts).astype(np.int32),
            **Strings.arrays("odd.pieces", self._odd.strings("odd.pieces")),
            **Strings.arrays("tails", self._documents.strings("tails")),
        }
