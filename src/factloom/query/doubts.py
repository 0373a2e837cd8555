"""How far each match can be believed, judging by its gaps and by the words just around it."""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array
from factloom.index.concordance import Concordance, flags_at
from factloom.index.layer import is_within, last_marked
from factloom.index.packing import prefetch_packed
from factloom.kernels import kernel, kernel_helper, member, prefetch, read
from factloom.match.domains import Domain, Views, any_entity
from factloom.match.hits import Matches
from factloom.match.steps import FIRST_SLOT, LEFT, RIGHT, SKIPPED, run_at
from factloom.query.guesses import doubt_guesses
from factloom.query.subjects import doubt_subjects
from factloom.syntax.tree import Gap, Pattern, Variable, Word
from factloom.text import lexicon as lx

# What is left of a match's weight when...
_IN_ONE_LIST = 0.05  # two values are neighbours in a list: "Ohio, Iowa and Utah"
_THROUGH_A_LIST = 0.7  # the last value is reached only through other members of a list
_GOES_ON = 0.3  # the match ends inside a phrase: "by German engineers", "is a superhero film"
_MAY_GO_ON = 0.8  # the same, where the next word may well start a new phrase
_IN_A_PHRASE = 0.3  # the first value ends a longer subject: "the north of Lima is"
_A_GAP_WORD = 0.85  # for each word that a gap skips, after the first


def match_weights(pattern: Pattern, matches: Matches, domains: Mapping[str, Domain]) -> Array:
    """By match: 1 for a clean one, and less for a doubtful one."""
    weights, elements = np.ones(len(matches)), pattern.elements
    first, second, last = elements[0], elements[1 % len(elements)], elements[-1]
    opens_with_subject = (
        isinstance(first, Variable) and isinstance(second, Word) and second.term.isalpha()
    )
    has_words_to_doubt = opens_with_subject or isinstance(last, Word) or Gap in map(type, elements)
    if not len(weights):
        return weights
    size, given = matches.snapshot.positions, (matches.table, matches.runs, weights)
    if has_words_to_doubt:
        views = any_entity(matches.snapshot).all_views
        _doubt_words.sized(size)(views, opens_with_subject, isinstance(last, Word), *given)
    for name, line in matches.start_lines.items():
        if len(elements) > 1 and isinstance(last, Variable) and last.name == name:
            _doubt_last_value.sized(size)(domains[name].all_views, line, *given)
        if domains[name].binds_stored_mentions:  # a list shows its own spellings
            doubt_guesses(matches, domains[name].all_views, line, weights)
    if pattern.about:
        doubt_subjects(matches, weights)
    return weights


@kernel
def _doubt_words(
    views: Views,
    opens_with_subject: bool,
    ends_with_word: bool,
    table: Array,
    runs: Array,
    weights: Array,
) -> None:
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        text = member(views, number).text
        for match in range(low, high):
            for _ in range(table[SKIPPED, match]):
                weights[match] *= _A_GAP_WORD
            if opens_with_subject:
                follows_of = flags_at(text, int(table[LEFT, match]) - 1) & lx.OF
                weights[match] *= _IN_A_PHRASE if follows_of else 1.0
            end = int(table[RIGHT, match])
            if ends_with_word and _is_content(flags_at(text, end - 1)):
                weights[match] *= _by_what_follows(text, end)


@kernel
def _doubt_last_value(views: Views, line: int, table: Array, runs: Array, weights: Array) -> None:
    """`line` has the value's starts. The table's `RIGHT` becomes the end of its own mention."""
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        text, mentions = member(views, number).text, member(views, number).mentions
        if not len(mentions.keys):
            continue
        layer = mentions.layer
        for match in range(low, high):  # with no branch, so that the reads overlap
            start = int(table[line, match])
            table[RIGHT, match] = span = max(last_marked(layer.start_marks, start), 0)
            prefetch(layer.end_marks, start >> 5)
            prefetch_packed(text.words, start)
            prefetch(layer.ends, span)
            prefetch(mentions.members_before, span)
        for match in range(low, high):
            start, span = int(table[line, match]), int(table[RIGHT, match])
            is_mention = is_within(layer, start)  # and no pronoun
            table[RIGHT, match] = read(layer.ends, span) if is_mention else start + 1
            earlier = read(mentions.members_before, span) * is_mention
            weights[match] *= _THROUGH_A_LIST if earlier else 1.0
            for other in range(FIRST_SLOT + 1, line, 2):
                if earlier and table[other, match] >= read(layer.starts, span - earlier):
                    weights[match] *= _IN_ONE_LIST
        for match in range(low, high):
            weights[match] *= _by_what_follows(text, int(table[RIGHT, match]))


@kernel_helper
def _by_what_follows(text: Concordance, end: int) -> float:
    flags = flags_at(text, end)
    goes_on = _is_content(flags) | (flags & (lx.POSSESSIVE | lx.HYPHEN) != 0)
    # A verb is mostly followed by a function word: "appearing in", "joined the".
    doubt = _MAY_GO_ON if flags_at(text, end + 1) & lx.FUNCTION else _GOES_ON
    return doubt if goes_on else 1.0


@kernel_helper
def _is_content(flags: int) -> bool:
    return flags & (lx.WORD | lx.FUNCTION) == lx.WORD
