"""Read access to one segment, together with what the current commit says of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson

from factloom.arrays import Array, distinct, ranges
from factloom.index.concordance import Concordance
from factloom.index.damage import naming_damage
from factloom.index.entity_keys import keys_of
from factloom.index.keys import Keys
from factloom.index.layer import Layer
from factloom.index.packing import Packed, Postings
from factloom.index.strings import LongText, Strings
from factloom.index.text import Text
from factloom.text import lexicon as lx

# A match reads these together. Among many segments, each further place in memory costs a query more
# than all its arithmetic.
SIDE_BY_SIDE = (
    ["mention.start_marks", "part.start_marks"],
    ["mention.end_marks", "part.end_marks"],
    [
        *("mention.starts", "mention.ends", "mention.keys"),
        *("mention.members_after", "mention.members_before"),
        *("mention.tags_before", "mention.tags_after"),
    ],
)


class DocumentRecord(NamedTuple):
    title: str
    url: str
    id: str
    file: str
    position: int
    fields: dict[str, str]
    page_starts: list[int]
    tables: list[tuple[str, list[str]]]  # each table's name and headers


class Segment:
    """Positions, sentences, terms, keys and documents are all numbered within the segment."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self.words = Packed.of(arrays["words"])
        self.term_hashes, self.term_flags = arrays["term.hashes"], arrays["term.flags"]
        self.term_strings = Strings(arrays, "term.strings")
        self.postings = Postings.stored(arrays, "postings")
        self.concordance = Concordance(
            self.words,
            self.term_flags,
            arrays["term.cuts"],
            self.term_hashes,
            Packed.of(arrays["term.table"]),
            self.postings,
        )
        self.sentences = Layer.stored(arrays, "sentence")
        self.sentence_hashes = arrays["sentence.hashes"]
        self.sentence_documents = arrays["sentence.documents"]
        self.sentence_is_cell = arrays["sentence.is_cell"]
        self.mentions, self.mention_keys = Layer.stored(arrays, "mention"), arrays["mention.keys"]
        self.parts, self.part_keys = Layer.stored(arrays, "part"), arrays["part.keys"]
        self.part_cuts = arrays["part.cuts"]
        self.mentions_of_key = Postings.stored(arrays, "mention.by_key")
        self.parts_of_key = Postings.stored(arrays, "part.by_key")
        self.keys = Keys(arrays)
        self.strings = Strings(arrays, "string")
        self.labels = Strings(arrays, "label.strings")
        self.subject_keys = arrays["document.subject_keys"]
        self.document_ids = arrays["document.ids"]
        self.text = Text.stored(arrays, self.words)
        self._records = LongText(arrays, "records")

    # The commit adds these arrays; the rest never change.
    @property
    def is_live(self) -> Array:
        """By document: not replaced or removed since."""
        return self.arrays["is_live"]

    @property
    def entity_of_key(self) -> Array:
        """-1 where a key proved to name nothing. It ends in an extra -1, for the key -1."""
        return self.arrays["entity_of_key"]

    @cached_property
    def all_live(self) -> bool:
        return bool(self.is_live.all())

    @cached_property
    def stops_gap(self) -> Array:
        """By term: a negation, or the empty position between sentences."""
        return (self.term_flags & lx.NEGATION != 0) | (self.term_flags == 0)

    def terms(self, hashes: Array) -> Array:
        """The term with each hash, or -1."""
        return self.concordance.terms(hashes)

    def terms_at(self, positions: Array) -> Array:
        return self.words[positions] >> 2

    def flags_at(self, positions: Array) -> Array:
        return self.term_flags.take(self.terms_at(positions))

    def documents_at(self, positions: Array) -> Array:
        return self.sentence_documents[self.sentences.last_up_to(positions)]

    def opens_document(self, sentences: Array) -> Array:
        documents = self.sentence_documents
        return (sentences == 0) | (documents[sentences - 1] != documents[sentences])

    def is_live_at(self, positions: Array) -> Array:
        if self.all_live:
            return np.ones(len(positions), bool)
        return self.is_live[self.documents_at(positions)]

    def words_of_sentences(self, sentences: Array) -> Array:
        starts = self.sentences.starts[sentences]
        return self.words[ranges(starts, self.sentences.ends[sentences] - starts)[1]]

    def keys_of(self, entities: Array) -> Array:
        return keys_of(self.arrays, entities)

    def keys_labelled(self, label_hash: int) -> Array:
        chosen = (self.arrays["label.hashes"] == label_hash)[self.arrays["labelled.labels"]]
        chosen &= self.is_live[self.arrays["labelled.documents"]]
        return distinct(self.arrays["labelled.keys"][chosen])

    @naming_damage
    def record(self, document: int) -> DocumentRecord:
        return DocumentRecord(*orjson.loads(self._read_record(document)))

    @cached_property
    def field_columns(self) -> dict[str, list[str]]:
        """Each field's value by document. They are stored after the last document's record."""
        return orjson.loads(self._read_record(len(self.subject_keys)))

    def document_text(self, document: int) -> str:
        owners, layer = self.sentence_documents.data, self.sentences
        first, last = bisect_left(owners, document), bisect_right(owners, document) - 1
        body = (
            self.text.read(layer.starts.data[first] - 1, layer.ends.data[last])
            if first <= last
            else ""
        )
        return body + Strings(self.arrays, "tails")[document]

    def sentence_text(self, sentence: int) -> str:
        return self.text.read(
            self.sentences.starts.data[sentence], self.sentences.ends.data[sentence]
        )

    def _read_record(self, place: int) -> str:
        offsets = self.arrays["document.record_offsets"]
        return self._records.read(*offsets[place : place + 2].tolist())
