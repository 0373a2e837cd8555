"""What word2vec reads: the prose with entities as single tokens (D_txt), and the columns (D_c)."""

from typing import NamedTuple

import numpy as np

from factloom.arrays import (
    Array,
    Groups,
    Ragged,
    distinct,
    joined,
    mixed,
    numbered,
    offsets_of,
    packed,
    ranges,
    run_starts,
)
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.text import lexicon as lx

_COLUMN_LINE = 200  # entities; gensim cuts very long lines short


class _Lines(NamedTuple):
    tokens: Array
    lengths: Array
    digests: Array  # equal for copies of a line


def training_lines(snapshot: Snapshot) -> Ragged:
    """A token is an entity's number, or a word's, counted on from the last entity.

    The lines are in the order of their hashes, which shuffles them, drops copies, and does not
    depend on how the corpus was batched.
    """
    words = distinct(joined([segment.term_hashes for segment in snapshot.segments]))
    parts = []
    for segment in snapshot.segments:
        token_of_term = len(snapshot.catalogue) + words.searchsorted(segment.term_hashes)
        parts += [_prose(segment, token_of_term.astype(np.int32)), _columns(segment)]
    tokens, lengths, digests = (joined([part[n] for part in parts]) for n in range(3))
    kept = Groups.of(digests).first_items()
    kept = kept[lengths[kept] > 1]
    return Ragged(offsets_of(lengths[kept]), Ragged(offsets_of(lengths), tokens).gather(kept)[1])


def _prose(segment: Segment, token_of_term: Array) -> _Lines:
    """Punctuation and function words are dropped, so the window reaches the words that tell."""
    is_content = segment.term_flags & (lx.WORD | lx.FUNCTION) == lx.WORD
    tokens = np.where(is_content, token_of_term, -1)[segment.words[:] >> 2]
    entities = segment.entity_of_key[segment.mention_keys]
    starts, ends = segment.mentions.starts[entities >= 0], segment.mentions.ends[entities >= 0]
    tokens[ranges(starts, ends - starts)[1]] = -1
    tokens[starts] = entities[entities >= 0]

    # A page seldom names its own subject, so the subject opens each sentence that leaves it out.
    subjects = segment.entity_of_key[segment.subject_keys[segment.sentence_documents]]
    owners = segment.sentences.last_up_to(starts)
    openers = subjects.copy()
    openers[owners[tokens[starts] == subjects[owners]]] = -1
    tokens[segment.sentences.starts - 1] = openers

    is_used = subjects >= 0
    is_used[owners] = True
    is_used &= segment.is_live[segment.sentence_documents] & ~segment.sentence_is_cell
    positions = (tokens >= 0).nonzero()[0]
    sentences = segment.sentences.starts.searchsorted(positions + 1, "right") - 1
    positions, sentences = positions[is_used[sentences]], sentences[is_used[sentences]]
    lengths = np.bincount(sentences, minlength=len(is_used))
    return _Lines(tokens[positions], lengths, mixed(subjects, segment.sentence_hashes))


def _columns(segment: Segment) -> _Lines:
    """A cell's sentence opens with its row's subject, which belongs to the subject column."""
    arrays, layer = segment.arrays, segment.mentions
    sentences = arrays["cell.sentences"]
    starts, documents = segment.sentences.starts[sentences], segment.sentence_documents[sentences]
    first = layer.last_up_to(starts - 1) + 1
    counts = layer.last_up_to(segment.sentences.ends[sentences] - 1) + 1 - first
    cells, spans = ranges(first, counts * segment.is_live[documents])
    entities = segment.entity_of_key[segment.mention_keys[spans]]
    columns = np.where(layer.starts[spans] == starts[cells], 0, arrays["cell.columns"][cells] + 1)
    column, _ = numbered(packed([documents[cells], arrays["cell.tables"][cells], columns]))
    members = np.sort(Groups.of(packed([column, entities + 1])).first_items())
    members = members[entities[members] >= 0]
    members = members[column[members].argsort(kind="stable")]
    places = np.arange(len(members))
    in_column = places - np.maximum.accumulate(places * run_starts(column[members]))
    firsts, tokens = (in_column % _COLUMN_LINE == 0).nonzero()[0], entities[members]
    digests = np.add.reduceat(mixed(tokens, in_column), firsts)
    return _Lines(tokens, np.diff(firsts, append=len(tokens)), digests)
