"""Turns documents into the arrays of a segment.

They are analysed a batch at a time, so that the wide arrays of an analysis stay in the processor's
cache. Only the narrow columns that a segment stores are kept from each.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import orjson

from factloom.arrays import Array, offsets_of
from factloom.index.keys import KeyColumns, key_arrays
from factloom.index.layer import Layer
from factloom.index.packing import Postings, pack
from factloom.index.pieces import pieces_of
from factloom.index.strings import LongText, Strings, ragged_arrays
from factloom.index.words import as_words, word_arrays
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.mentions.analysis import Analysis, Spans
from factloom.mentions.keys import Keys, KeyTable
from factloom.sources.document import Document
from factloom.text.characters import code_points
from factloom.text.forms import Tokenizer
from factloom.text.names import label_hashes
from factloom.text.sentences import PADDING

_BATCH = 1_000_000  # characters
_CELL = 100  # characters, roughly, with its subject and header
_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_WITH_KEYS = (
    *("mention.keys", "part.keys", "labelled.keys"),
    *("document.subject_keys", "document.redirect_keys"),
)


def size_of(document: Document) -> int:
    """Roughly how many characters it gives a segment."""
    cells = sum(len(t.rows) * len(t.headers) for t in document.tables) if document.tables else 0
    return len(document.text) + len(document.title) + _CELL * cells


def encode(documents: Sequence[Document]) -> dict[str, Array]:
    sizes = np.cumsum(list(map(size_of, documents)))
    encoder = _Encoder(int(sizes[-1]))
    for batch in _batches(documents, sizes):
        encoder.add(batch)
    return encoder.arrays([document.fields for document in documents])


def _batches(documents: Sequence[Document], sizes: Array) -> Iterator[Sequence[Document]]:
    first = 0
    while first < len(documents):
        stop = int(sizes.searchsorted(sizes[first] + _BATCH, "right"))
        yield documents[first:stop]
        first = stop


class _Encoder:
    def __init__(self, size: int) -> None:
        self._tokenizer, self._keys = Tokenizer(size), KeyTable(size)
        self._columns: dict[str, list[Array]] = defaultdict(list)
        self._labels, self._records = list[str](), list[str]()
        self._positions = self._sentences = self._documents = 0  # of the batches so far

    def add(self, documents: Sequence[Document]) -> None:
        analysis = Analysis(documents, self._tokenizer, self._keys)
        pieces = pieces_of(analysis)
        words, labels = as_words(analysis.terms, analysis.layout.flags), analysis.labels()
        columns = pieces | {
            "words": words[PADDING:-PADDING],
            "is_spaced": pieces["is_spaced"][PADDING:-PADDING],
            "odd.positions": pieces["odd.positions"] + self._positions,
            "labelled.documents": np.array(labels.documents, np.int32) + self._documents,
            "labelled.keys": np.array(labels.keys, np.int32),
            "document.subject_keys": analysis.subject_keys,
            "document.redirect_keys": analysis.redirect_keys,
            "document.table_counts": np.array([len(d.tables) for d in documents], np.int32),
        }
        columns |= self._sentence_columns(analysis) | self._mention_columns(analysis)
        for name, column in columns.items():
            self._columns[name].append(column)
        self._labels += labels.names
        self._records += map(_record, documents)
        self._positions += len(columns["words"])
        self._sentences += len(analysis.sentence_offsets)
        self._documents += len(documents)

    def _sentence_columns(self, analysis: Analysis) -> dict[str, Array]:
        layout, offsets, cells = analysis.layout, analysis.sentence_offsets, analysis.cells
        starts, ends, owners = (
            layout.sentence_starts,
            layout.sentence_ends,
            analysis.sentence_documents,
        )
        cell_sentences = offsets.searchsorted(cells[:, 0])
        has_words = cell_sentences < offsets.searchsorted(cells[:, 1])
        is_cell = np.zeros(len(starts), bool)
        is_cell[cell_sentences[has_words]] = True
        tables, rows, columns = cells[has_words, 2:].astype(np.int32).T
        hashes = np.empty(len(starts), np.int64)
        _hash_sentences.sized(len(analysis.characters))(
            analysis.terms, self._tokenizer.terms.hashes, starts, ends, hashes
        )
        return {
            "sentence.starts": starts + self._positions,
            "sentence.ends": ends + self._positions,
            "sentence.text_starts": (offsets - analysis.text_offsets[owners]).astype(np.int32),
            "sentence.documents": owners + self._documents,
            "sentence.is_cell": is_cell,
            "sentence.hashes": hashes,
            "cell.sentences": cell_sentences[has_words].astype(np.int32) + self._sentences,
            "cell.tables": tables,
            "cell.rows": rows,
            "cell.columns": columns,
        }

    def _mention_columns(self, analysis: Analysis) -> dict[str, Array]:
        columns = {
            "mention.members_after": analysis.members_after,
            "mention.members_before": analysis.members_before,
            "part.cuts": analysis.part_cuts,
        }
        for name, spans in (("mention", analysis.mentions), ("part", analysis.parts)):
            columns[f"{name}.starts"] = spans.starts + self._positions
            columns[f"{name}.ends"] = spans.ends + self._positions
            columns[f"{name}.keys"] = spans.keys
        return columns

    def arrays(self, fields: Sequence[Mapping[str, str]]) -> dict[str, Array]:
        tokenizer = self._tokenizer
        words, is_spaced = (_padded(self._columns.pop(name)) for name in ("words", "is_spaced"))
        arrays = {name: np.concatenate(pieces) for name, pieces in self._columns.items()}
        self._columns.clear()
        for name in ("odd.pieces", "tails"):
            offsets = offsets_of(arrays.pop(f"{name}.lengths"))
            arrays |= ragged_arrays(name, offsets, arrays.pop(f"{name}.letters"))
        numbers, keys = self._keys.finished()
        arrays |= {name: numbers[arrays[name]] for name in _WITH_KEYS}
        for name in ("mention", "part"):
            spans = Spans(*(arrays[f"{name}.{column}"] for column in Spans._fields))
            arrays |= layer_arrays(name, spans, len(words), len(keys.kinds))
        bounds = arrays["sentence.starts"], arrays["sentence.ends"]
        vocabulary = tokenizer.terms, tokenizer.term_flags, tokenizer.term_spellings
        key_columns = _key_columns(arrays, keys, tokenizer.terms.hashes)
        return {
            **arrays,
            **Layer.of(*bounds, len(words), marks_ends=False).arrays("sentence"),
            **word_arrays(words, *vocabulary, arrays),
            "text.is_spaced": pack(is_spaced, len(words)),
            **key_arrays(key_columns, keys.strings),
            **_label_arrays(self._labels),
            **record_arrays(self._records, fields),
        }


def _padded(pieces: Sequence[Array]) -> Array:
    padding = np.zeros(PADDING, pieces[0].dtype)
    return np.concatenate([padding, *pieces, padding])


@kernel
def _hash_sentences(
    terms: Array, term_hashes: Array, starts: Array, ends: Array, hashes: Array
) -> None:
    for sentence in range(len(starts)):
        digest = 0
        for position in range(starts[sentence], ends[sentence]):
            digest ^= (digest >> 31) ^ int(term_hashes[terms[position]])
            digest = (digest * _HASH_MULTIPLIER) & _HASH_MASK
        hashes[sentence] = digest


def layer_arrays(name: str, spans: Spans, positions: int, key_count: int) -> dict[str, Array]:
    return {
        **Layer.of(spans.starts, spans.ends, positions).arrays(name),
        **Postings.grouping(f"{name}.by_key", spans.keys, key_count, positions),
        f"{name}.keys": spans.keys,
    }


def _label_arrays(names: Sequence[str]) -> dict[str, Array]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return {
        "labelled.labels": np.array([numbers[name] for name in names], np.int32),
        "label.hashes": label_hashes(list(numbers)),
        **Strings.arrays("label.strings", list(numbers)),
    }


def _key_columns(arrays: Mapping[str, Array], keys: Keys, term_hashes: Array) -> KeyColumns:
    mention_keys, part_keys, cuts = arrays["mention.keys"], arrays["part.keys"], arrays["part.cuts"]
    of_documents = arrays["document.subject_keys"], arrays["document.redirect_keys"]
    uses = np.concatenate([mention_keys, part_keys[cuts != kinds.PRONOUN], *of_documents])
    counts = np.bincount(uses + 1, minlength=len(keys.kinds) + 1)[1:]
    years, referents = (cuts == kinds.IN_DATE).nonzero()[0], keys.referents.copy()
    dates = arrays["mention.starts"].searchsorted(arrays["part.starts"][years], "right") - 1
    referents[mention_keys[dates]] = part_keys[years]
    first_words = np.append(term_hashes, 0)[keys.first_terms]
    return KeyColumns(keys.kinds, counts, keys.surfaces, keys.targets, referents, first_words)


def record_arrays(records: Sequence[str], fields: Sequence[Mapping[str, str]]) -> dict[str, Array]:
    names = dict.fromkeys(name for own in fields for name in own)
    columns = {name: [own.get(name, "") for own in fields] for name in names}
    characters, offsets = code_points([*records, orjson.dumps(columns).decode()])
    return {**LongText.arrays("records", characters), "document.record_offsets": offsets}


def _record(document: Document) -> str:
    """What evidence shows of a document, in the order of `DocumentRecord`'s fields."""
    tables = [(table.name, list(table.headers)) for table in document.tables]
    record = document.title, document.url, document.id, document.file, document.position
    return orjson.dumps(
        (*record, dict(document.fields), list(document.page_starts), tables)
    ).decode()
