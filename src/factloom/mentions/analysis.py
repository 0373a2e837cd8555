"""Runs the tokeniser and every mention finder over a batch of documents at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from factloom.arrays import Array, Ragged
from factloom.kernels import filled, kernel
from factloom.mentions import kinds
from factloom.mentions.coordination import find_lists
from factloom.mentions.joints import measure_joints
from factloom.mentions.keys import KeyTable, is_value, occurrences_of
from factloom.mentions.parts import find_parts
from factloom.mentions.references import (
    NO_REFERENT,
    THE_SUBJECT,
    find_pronouns,
    find_referents,
    names_table,
)
from factloom.mentions.rendering import render
from factloom.mentions.spans import find_spans
from factloom.mentions.titles import looks_like_a_name
from factloom.mentions.values import measure_values
from factloom.sources.document import Document
from factloom.text import lexicon as lx
from factloom.text.characters import code_points
from factloom.text.forms import Tokenizer
from factloom.text.names import unqualified
from factloom.text.sentences import Layout, lay_out


class Spans(NamedTuple):
    starts: Array
    ends: Array
    keys: Array


class Labels(NamedTuple):
    """Types that the input gives: categories, infobox kinds and a tagger's labels."""

    documents: list[int]
    keys: list[int]
    names: list[str]


class _Given(NamedTuple):
    starts: Array
    ends: Array
    kinds: Array
    targets: list[str]
    types: list[str]


class Analysis:
    """Positions count tokens through the whole batch, and offsets count its code points."""

    def __init__(self, documents: Sequence[Document], tokenizer: Tokenizer, keys: KeyTable) -> None:
        self.documents, self.tokenizer, self._keys = documents, tokenizer, keys
        self.renderings = [render(document) for document in documents]
        self._called = [" ".join(unqualified(document.title).split()) for document in documents]
        self._tokenize()
        self._find_mentions()
        self._assign_keys()
        self._add_pronouns()
        starts, ends, own_keys = self.mentions
        self.members_after, self.members_before = find_lists(
            starts, ends, is_value(keys.kinds[own_keys]), self.layout.flags.__getitem__
        )

    def _tokenize(self) -> None:
        """Titles are tokenised after the texts, so that both share one numbering of terms."""
        pieces = [rendering.text for rendering in self.renderings] + self._called
        (self.characters, offsets), count = code_points(pieces), len(self.documents)
        self._size = len(self.characters)
        self.text_offsets, tokens = offsets[: count + 1], self.tokenizer.tokenize(self.characters)
        term_of_form, flags_of_form = self.tokenizer.term_of_form, self.tokenizer.flags_of_form

        title_bounds = tokens.starts.searchsorted(offsets[count:].astype(np.int32))
        first_title = int(title_bounds[0])
        self._titles = Ragged(title_bounds - first_title, term_of_form[tokens.forms[first_title:]])
        self._spans = _shifted([r.spans for r in self.renderings], offsets, 3)
        self.cells = _shifted([r.cells for r in self.renderings], offsets, 5)
        unbroken = _disjoint(np.concatenate([self._spans[:, :2], self.cells[:, :2]]))
        self.layout: Layout = lay_out(tokens, flags_of_form, first_title, *unbroken)
        self.terms = np.empty_like(self.layout.forms)
        _look_up.sized(self._size)(term_of_form, self.layout.forms, self.terms)

        self.sentence_offsets = self.layout.starts[self.layout.sentence_starts]
        first_sentences = self.sentence_offsets.searchsorted(self.text_offsets.astype(np.int32))
        self.sentence_documents = np.arange(count, dtype=np.int32).repeat(np.diff(first_sentences))
        last_position = self.layout.sentence_ends[-1:] if first_title else [1]
        self._bounds = np.append(self.layout.sentence_starts, last_position)[first_sentences]
        line_starts = tokens.starts[:first_title][tokens.opens_line[:first_title]]
        self._opens_paragraph = np.zeros(len(self.terms), bool)
        line_sentences = self.sentence_offsets.searchsorted(line_starts)
        self._opens_paragraph[self.layout.sentence_starts[line_sentences]] = True

    def _given_spans(self) -> _Given:
        """The spans that the input dictates, moved from offsets to positions within a sentence."""
        layout, (first_offsets, last_offsets, span_kinds) = self.layout, self._spans.T
        starts = layout.ends.searchsorted(first_offsets.astype(np.int32), "right")
        ends = layout.starts.searchsorted(last_offsets.astype(np.int32))
        sentences = layout.sentence_starts.searchsorted(starts.astype(np.int32), "right") - 1
        if len(layout.sentence_ends):
            ends = np.minimum(ends, layout.sentence_ends[sentences])
        kept = ((starts < ends) & (sentences >= 0)).nonzero()[0]
        spans = [span for rendering in self.renderings for span in rendering.spans]
        spans = [spans[place] for place in kept.tolist()]
        targets, types = [span.target for span in spans], [span.type for span in spans]
        return _Given(starts[kept], ends[kept], span_kinds[kept], targets, types)

    def _find_mentions(self) -> None:
        layout, titles = self.layout, (self._titles.offsets, self._titles.values)
        self._given = given = self._given_spans()
        tokens = layout.flags, layout.starts, layout.ends
        value_lengths, value_kinds, steps = np.zeros((3, len(self.terms)), np.uint8)
        measure_values.sized(self._size)(*tokens, value_lengths, value_kinds)
        measure_joints.sized(self._size)(*tokens, value_kinds, steps)
        words = layout.flags, self.terms, *tokens[1:], value_lengths, value_kinds, steps
        self._starts, self._ends, self._kinds, self._sources = filled(
            find_spans.sized(self._size),
            (*words, self._bounds, *titles, given.starts, given.ends, given.kinds),
            len(self.terms),
            *(np.int32, np.int32, np.uint8, np.int32),
        )
        self._parts = filled(
            find_parts.sized(self._size),
            (layout.flags, self._starts, self._ends, self._kinds),
            len(self.terms),
            *(np.int32, np.int32, np.uint8, np.uint8),
        )
        sentences = np.arange(len(layout.sentence_starts)).repeat(
            np.diff(self._starts.searchsorted(layout.sentence_starts), append=len(self._starts))
        )
        self._mention_documents = self.sentence_documents[sentences]
        self._title_is_subject = np.array([d.is_wiki_page for d in self.documents], bool)
        self._title_is_subject[self._mention_documents[self._kinds == kinds.SUBJECT]] = True
        for number in (~self._title_is_subject).nonzero()[0].tolist():
            self._title_is_subject[number] = looks_like_a_name(
                self._called[number], self.documents[number].text
            )
        self._referents = np.full(len(self._starts), NO_REFERENT, np.int32)
        self._opening_names = np.full(len(self.documents), NO_REFERENT, np.int32)
        firsts = self._starts.searchsorted(self._bounds)
        find_referents.sized(self._size)(
            *(layout.flags, self.terms, self._bounds, *titles, self._title_is_subject),
            *(self._starts, self._ends, self._kinds, sentences, firsts),
            *(names_table(int(np.diff(firsts).max())), self._referents, self._opening_names),
        )

    def _assign_keys(self) -> None:
        """Keys go to the mentions, the parts, the titles and the redirects' targets, in turn."""
        placed = self._keys.placed
        documents, sources, referents = self.documents, self._sources, self._referents
        part_starts, part_ends, part_kinds, self.part_cuts = self._parts
        first_title = len(sources) + len(part_starts)
        own_title = first_title + self._mention_documents
        stands_for = np.where(referents == THE_SUBJECT, own_title, referents)
        is_plain_link = (self._kinds == kinds.LINK) & (
            self.layout.flags[self._starts] & lx.CASE == 0
        )
        redirects = np.array([n for n, d in enumerate(documents) if d.redirect], np.int64)
        is_page = np.array([bool(d.is_wiki_page or d.redirect) for d in documents], bool)
        redirect_targets = placed([documents[number].redirect for number in redirects])
        occurrences = [
            occurrences_of(
                np.where(is_plain_link, kinds.PAGE, self._kinds),
                starts=self._starts,
                ends=self._ends,
                targets=np.append(placed(self._given.targets), -1)[sources],
                referents=np.where(self._kinds == kinds.SUBJECT, own_title, stands_for),
            ),
            occurrences_of(part_kinds, starts=part_starts, ends=part_ends),
            occurrences_of(
                np.where(is_page, kinds.PAGE, kinds.TITLE),
                surfaces=placed([called or " " for called in self._called]),
                targets=placed([" ".join(d.title.split()) or " " for d in documents]),
            ),
            occurrences_of(
                np.full(len(redirects), kinds.PAGE),
                surfaces=redirect_targets,
                targets=redirect_targets,
            ),
        ]
        key_of = self._keys.assign(occurrences, self.characters, self.layout, self.terms)
        self.mentions = Spans(self._starts, self._ends, key_of[: len(sources)])
        self.parts = Spans(part_starts, part_ends, key_of[len(sources) : first_title])
        title_keys = key_of[first_title : first_title + len(documents)]
        opening_keys = np.append(self.mentions.keys, -1)[self._opening_names]
        self.subject_keys = np.where(self._title_is_subject | is_page, title_keys, opening_keys)
        self.redirect_keys = np.full(len(documents), -1, np.int32)
        self.redirect_keys[redirects] = key_of[first_title + len(documents) :]

    def _add_pronouns(self) -> None:
        """They stand outside all mentions, so they can share a layer with the parts."""
        is_name = ~is_value(self._kinds)
        documents = self._bounds, self._opens_paragraph, self.subject_keys
        positions, keys = filled(
            find_pronouns.sized(self._size),
            (self.layout.flags, *documents, *self.mentions, is_name),
            len(self.terms),
            *(np.int32, np.int32),
        )
        pronouns = positions, positions + 1, keys, np.full(len(keys), kinds.PRONOUN, np.uint8)
        columns = list(map(np.append, (*self.parts, self.part_cuts), pronouns, strict=True))
        order = columns[0].argsort(kind="stable")
        *spans, self.part_cuts = (column[order] for column in columns)
        self.parts = Spans(*spans)

    def labels(self) -> Labels:
        found = {
            (number, int(self.subject_keys[number]), name)
            for number, document in enumerate(self.documents)
            if document.types and self.subject_keys[number] >= 0
            for name in document.types
        }
        if any(self._given.types):
            for mention in (self._sources >= 0).nonzero()[0].tolist():
                if name := self._given.types[self._sources[mention]]:
                    number, key = self._mention_documents[mention], self.mentions.keys[mention]
                    found.add((int(number), int(key), name))
        return Labels(*map(list, zip(*sorted(found), strict=True))) if found else Labels([], [], [])


@kernel
def _look_up(term_of_form: Array, forms: Array, terms: Array) -> None:
    """NumPy would first copy the forms to twice their width."""
    for at in range(len(forms)):
        terms[at] = term_of_form[forms[at]] if forms[at] >= 0 else -1


def _shifted(spans: Sequence[Sequence[tuple[Any, ...]]], offsets: Array, width: int) -> Array:
    """The first `width` fields of each document's spans, with offsets into the whole batch."""
    table = np.array([span[:width] for own in spans for span in own], np.int64).reshape(-1, width)
    table[:, :2] += offsets[: len(spans)].repeat([len(own) for own in spans])[:, None]
    return table


def _disjoint(spans: Array) -> tuple[Array, Array]:
    starts, ends = spans[np.lexsort((-spans[:, 1], spans[:, 0]))].T
    is_outermost = ends > np.append(0, np.maximum.accumulate(ends)[:-1])[: len(ends)]
    return starts[is_outermost], ends[is_outermost]
