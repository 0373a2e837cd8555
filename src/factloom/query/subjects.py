"""Doubts an ABOUT match whose sentence may speak of something other than the document's subject."""

from dataclasses import dataclass

from factloom.arrays import Array
from factloom.index.concordance import flags_at
from factloom.index.layer import is_marked, last_marked
from factloom.index.segment import Segment
from factloom.kernels import Record, Records, kernel, member, read
from factloom.match.domains import Views, any_entity
from factloom.match.hits import Matches
from factloom.match.steps import LEFT, run_at
from factloom.text import lexicon as lx

_OFF_SUBJECT = 0.3  # what is left of the match's weight
_NEAR = 12  # words into a sentence, after which it may have turned to something else
_A_FURTHER_WORD = 0.97


@dataclass(frozen=True)
class _Subjects(Record):
    sentence_starts: Array
    sentence_documents: Array
    keys: Array  # by document


def doubt_subjects(matches: Matches, weights: Array) -> None:
    """A first sentence speaks of the subject, as do those that open with it or a pronoun."""
    snapshot = matches.snapshot
    subjects = snapshot.cached("subjects", lambda: Records([*map(_of, snapshot.segments)]))
    views = any_entity(snapshot).all_views
    _doubt.sized(snapshot.positions)(views, subjects, matches.table, matches.runs, weights)


def _of(segment: Segment) -> _Subjects:
    return _Subjects(segment.sentences.starts, segment.sentence_documents, segment.subject_keys)


@kernel
def _doubt(
    views: Views, subjects: Records[_Subjects], table: Array, runs: Array, weights: Array
) -> None:
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        view, own = member(views, number), member(subjects, number)
        marks, entities = view.mentions.layer.start_marks, view.mentions.value_of_key
        for match in range(low, high):
            sentence = last_marked(view.sentence_marks, int(table[LEFT, match]))
            start = read(own.sentence_starts, sentence)
            document = read(own.sentence_documents, sentence)
            speaks = sentence == 0 or read(own.sentence_documents, sentence - 1) != document
            speaks |= flags_at(view.text, start) & (lx.PERSON_PRONOUN | lx.THING_PRONOUN) != 0
            if not speaks and is_marked(marks, start):
                opener = read(view.mentions.keys, last_marked(marks, start))
                speaks = read(entities, opener) == read(entities, read(own.keys, document))
            further = max(int(table[LEFT, match]) - start - _NEAR, 0)
            weights[match] *= max(_A_FURTHER_WORD**further * speaks, _OFF_SUBJECT)
