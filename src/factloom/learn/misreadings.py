"""Matches that are no evidence for a row, whichever pattern made them."""

import numpy as np

from factloom.arrays import Array
from factloom.index.concordance import Concordance, flags_at
from factloom.index.packing import prefetch_packed
from factloom.index.segment import Segment
from factloom.kernels import kernel
from factloom.match.steps import AHEAD
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_REACH = 10  # tokens


def is_misread(segment: Segment, value_starts: Array, takes_subject: bool) -> Array:
    """`value_starts` has a row for each match: where each of its values stands in the text."""
    misread = _is_negated(segment, value_starts.max(axis=1))
    return misread | _has_another_topic(segment, value_starts) if takes_subject else misread


def is_possessor(segment: Segment, starts: Array, ends: Array) -> Array:
    """Whether each span only owns what is meant, as in `bought Brinex's mill`."""
    before, after = segment.flags_at(starts - 1), segment.flags_at(ends)
    # A plural takes a bare apostrophe: the one mark, but for quotes, that both opens and closes.
    is_apostrophe = after & (lx.OPENING | lx.CLOSING | lx.QUOTE) == lx.OPENING | lx.CLOSING
    return (after & lx.POSSESSIVE != 0) | (is_apostrophe & (before & lx.OPENING == 0))


def is_modifier(segment: Segment, starts: Array, ends: Array) -> Array:
    """Whether each span only describes what is meant: `by Danish singer Bo Lind`, `liver disease`.

    But a nationality after an article is what the sentence says: `was a Danish singer`.
    """
    before, after = segment.flags_at(starts - 1), segment.flags_at(ends)
    is_nationality = segment.flags_at(starts) & segment.flags_at(ends - 1) & lx.DEMONYM != 0
    is_nationality &= before & (lx.DETERMINER | lx.THE) != lx.DETERMINER
    is_plain = (segment.words[starts] | segment.words[ends]) & lx.CASE == lx.LOWER
    is_plain &= lx.are_content(segment.flags_at(starts))
    return (is_nationality | is_plain) & lx.are_content(after)


def _is_negated(segment: Segment, starts: Array) -> Array:
    """Whether a negation stands shortly before each position, in the same clause."""
    negated = np.zeros(len(starts), bool)
    _find_negations.sized(len(segment.words))(segment.concordance, starts.astype(np.int64), negated)
    return negated


@kernel
def _find_negations(text: Concordance, starts: Array, negated: Array) -> None:
    for match in range(len(starts)):
        prefetch_packed(text.words, starts[min(match + AHEAD, len(starts) - 1)])
        for back in range(1, _REACH + 1):
            flags = flags_at(text, int(starts[match]) - back)
            negated[match] = flags & lx.NEGATION != 0
            if not flags or flags & (lx.NEGATION | lx.COMMA):
                break


def _has_another_topic(segment: Segment, value_starts: Array) -> Array:
    """With no title, the subject is only the first name, and a sentence may open with another."""
    sentences = segment.sentences.last_up_to(value_starts[:, 0])
    subjects = segment.subject_keys[segment.sentence_documents[sentences]]
    openings = segment.sentences.starts[sentences]
    topics = np.full(len(sentences), -1)
    # A part that opens a sentence yields to its mention, which leaves the pronouns.
    for layer, keys in (
        (segment.parts, segment.part_keys),
        (segment.mentions, segment.mention_keys),
    ):
        opened, spans = layer.starting_at(openings)
        topics[opened] = segment.entity_of_key[keys[spans]]
    is_guessed = ~np.isin(segment.keys.kinds[subjects], (kinds.TITLE, kinds.PAGE))
    is_other = (topics >= 0) & (topics != segment.entity_of_key[subjects])
    return is_guessed & is_other & (value_starts.min(axis=1) > openings)
