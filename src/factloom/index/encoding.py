"""Turns analysed documents into the arrays of a segment."""

from collections.abc import Mapping, Sequence

import numpy as np
import orjson

from factloom.arrays import Array, Groups, offsets_of
from factloom.index.keys import KeyColumns, key_arrays
from factloom.index.layer import Layer
from factloom.index.strings import LongText, Strings, ragged_arrays
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.mentions.analysis import Analysis, Spans
from factloom.mentions.rendering import Rendering
from factloom.sources.document import Document
from factloom.text import lexicon as lx
from factloom.text.characters import code_points
from factloom.text.names import label_hashes

_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


def encode(documents: Sequence[Document]) -> dict[str, Array]:
    analysis = Analysis(documents)
    vocabulary = analysis.term_hashes, analysis.term_flags, analysis.term_strings
    return with_cuts_of_terms(
        word_arrays(analysis.terms, analysis.layout.flags, *vocabulary, len(analysis.characters))
        | _sentence_arrays(analysis)
        | _mention_arrays(analysis)
        | _key_arrays(analysis)
        | _document_arrays(analysis)
    )


def with_cuts_of_terms(arrays: dict[str, Array]) -> dict[str, Array]:
    """Notes the terms that a part is cut from. Beside any other word, a match need seek no part."""
    words, cuts = arrays["words"], np.zeros(len(arrays["term.flags"]), np.uint8)
    neighbours = {kinds.CUT_LEFT: arrays["part.starts"] - 1, kinds.CUT_RIGHT: arrays["part.ends"]}
    for cut, positions in neighbours.items():
        cuts[words[positions[arrays["part.cuts"] & cut != 0]] >> 2] |= cut
    return arrays | {"term.cuts": cuts}


def word_arrays(
    terms: Array, cases: Array, hashes: Array, flags: Array, strings: Sequence[str], size: int
) -> dict[str, Array]:
    """Term 0 is the empty position between sentences. Each word holds its term and its case."""
    order = hashes.argsort()
    words, counts = np.empty_like(terms), np.zeros((len(order) + 1, 2), np.int32)
    _count_words.sized(size)(terms, cases, words, counts)
    with_empty = offsets_of(counts[:, 0])
    offsets = np.maximum(with_empty - with_empty[1], 0)  # empty positions are not listed
    postings, by_term = np.empty(offsets[-1], np.int32), np.empty(len(words), np.int64)
    _post.sized(size)(
        words, with_empty.astype(np.int32), offsets.astype(np.int32), by_term, postings
    )
    return {
        "words": words,
        "term.sorted_hashes": hashes[order],
        "term.by_hash": (order + 1).astype(np.int32),
        "term.hashes": np.append(0, hashes),
        "term.flags": np.append(0, flags),
        "term.lower_counts": counts[:, 1],
        **Strings.arrays("term.strings", ["", *strings]),
        **ragged_arrays("postings", offsets, postings),
    }


@kernel
def _count_words(terms: Array, flags: Array, words: Array, counts: Array) -> None:
    """Counts each term's uses, and its uses in lower case."""
    for position in range(len(terms)):
        term, case = int(terms[position]) + 1, int(flags[position]) & lx.CASE
        words[position] = term << 2 | case
        counts[term, 0] += 1
        counts[term, 1] += case == lx.LOWER


@kernel
def _post(words: Array, free: Array, free_posting: Array, by_term: Array, postings: Array) -> None:
    """Lists each term's positions in order of the next term, so that a bigram is one range."""
    before = 0
    for position in range(len(words)):
        term = int(words[position]) >> 2
        by_term[free[term]] = before << 32 | position
        free[term] += 1
        before = term
    for place in range(len(words)):
        before, position = int(by_term[place]) >> 32, int(by_term[place]) & 0xFFFFFFFF
        if before:
            postings[free_posting[before]] = position - 1
            free_posting[before] += 1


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


def _sentence_arrays(analysis: Analysis) -> dict[str, Array]:
    layout, offsets, cells = analysis.layout, analysis.sentence_offsets, analysis.cells
    starts, ends = layout.sentence_starts, layout.sentence_ends
    cell_sentences = offsets.searchsorted(cells[:, 0])
    has_words = cell_sentences < offsets.searchsorted(cells[:, 1])
    is_cell = np.zeros(len(starts), bool)
    is_cell[cell_sentences[has_words]] = True
    tables, rows, columns = cells[has_words, 2:].astype(np.int32).T
    hashes = np.empty(len(starts), np.int64)
    _hash_sentences.sized(len(analysis.characters))(
        analysis.terms, analysis.term_hashes, starts, ends, hashes
    )
    return {
        **Layer.of(starts, ends, len(analysis.terms), marks_ends=False).arrays("sentence"),
        "sentence.text_starts": offsets,
        "sentence.text_ends": layout.ends[ends - 1],
        "sentence.documents": analysis.sentence_documents,
        "sentence.is_cell": is_cell,
        "sentence.hashes": hashes,
        "cell.sentences": cell_sentences[has_words].astype(np.int32),
        "cell.tables": tables,
        "cell.rows": rows,
        "cell.columns": columns,
    }


def _mention_arrays(analysis: Analysis) -> dict[str, Array]:
    arrays = {
        "mention.members_after": analysis.members_after,
        "mention.members_before": analysis.members_before,
        "part.cuts": analysis.part_cuts,
    }
    layers: dict[str, Spans] = {
        "mention": analysis.mentions,
        "part": analysis.parts,
        "pronoun": analysis.pronouns,
    }
    for name, spans in layers.items():
        arrays |= layer_arrays(name, spans, len(analysis.terms), len(analysis.keys.kinds))
    return arrays


def layer_arrays(name: str, spans: Spans, positions: int, key_count: int) -> dict[str, Array]:
    starts, ends, keys = spans
    offsets = offsets_of(np.bincount(keys, minlength=key_count))
    return {
        **Layer.of(starts, ends, positions).arrays(name),
        **ragged_arrays(f"{name}.by_key", offsets, Groups.of(keys).values.astype(np.int32)),
        f"{name}.keys": keys,
    }


def _key_arrays(analysis: Analysis) -> dict[str, Array]:
    keys, labels = analysis.keys, analysis.labels()
    label_numbers = {name: number for number, name in enumerate(dict.fromkeys(labels.names))}
    return {
        **key_arrays(_key_columns(analysis), keys.strings, keys.exact_hashes, keys.name_hashes),
        "labelled.documents": np.array(labels.documents, np.int32),
        "labelled.keys": np.array(labels.keys, np.int32),
        "labelled.labels": np.array([label_numbers[name] for name in labels.names], np.int32),
        "label.hashes": label_hashes(list(label_numbers)),
        **Strings.arrays("label.strings", list(label_numbers)),
    }


def _key_columns(analysis: Analysis) -> KeyColumns:
    keys, mentions, parts = analysis.keys, analysis.mentions, analysis.parts
    uses = np.concatenate(
        [mentions.keys, parts.keys, analysis.subject_keys, analysis.redirect_keys]
    )
    counts = np.bincount(uses + 1, minlength=len(keys.kinds) + 1)[1:]
    years, referents = (analysis.part_cuts == kinds.IN_DATE).nonzero()[0], keys.referents.copy()
    dates = mentions.starts.searchsorted(parts.starts[years], "right") - 1
    referents[mentions.keys[dates]] = parts.keys[years]
    first_words = np.append(analysis.term_hashes, 0)[analysis.terms[keys.first_positions]]
    return KeyColumns(keys.kinds, counts, keys.surfaces, keys.targets, referents, first_words)


def _document_arrays(analysis: Analysis) -> dict[str, Array]:
    documents, offsets = analysis.documents, analysis.text_offsets
    records = list(map(_record, documents, analysis.renderings))
    return {
        **LongText.arrays("text", analysis.characters[: offsets[-1]]),
        **record_arrays(records, [document.fields for document in documents]),
        "document.text_offsets": offsets,
        "document.subject_keys": analysis.subject_keys.astype(np.int32),
        "document.redirect_keys": analysis.redirect_keys,
        "document.table_counts": np.array([len(d.tables) for d in documents], np.int32),
    }


def record_arrays(records: Sequence[str], fields: Sequence[Mapping[str, str]]) -> dict[str, Array]:
    names = dict.fromkeys(name for own in fields for name in own)
    columns = {name: [own.get(name, "") for own in fields] for name in names}
    characters, offsets = code_points([*records, orjson.dumps(columns).decode()])
    return {**LongText.arrays("records", characters), "document.record_offsets": offsets}


def _record(document: Document, rendering: Rendering) -> str:
    """What evidence shows of a document, in the order of `DocumentRecord`'s fields."""
    tables = [(table.name, list(table.headers)) for table in document.tables]
    record = document.title, document.url, document.id, document.file, document.position
    return orjson.dumps(
        (*record, dict(document.fields), list(rendering.page_starts), tables)
    ).decode()
