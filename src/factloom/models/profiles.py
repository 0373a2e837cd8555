"""What a corpus says of an entity's type: its contexts, definitions, neighbours and shape.

A feature is a family with one or two words, such as `before: capital of`. Its hash depends only
on its text, so weights that were learned on one index apply to any other.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from factloom.arrays import (
    Array,
    Groups,
    distinct,
    find,
    joined,
    mixed,
    numbered,
    ranges,
    run_starts,
)
from factloom.index import vocabulary
from factloom.index.scans import map_here
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.text import lexicon as lx
from factloom.text.interning import Interner
from factloom.text.names import unqualified
from factloom.text.tokens import string_hashes

FAMILIES = ("before", "after", "is a", "is", "defined by", "listed with", "name", "label")
BEFORE, AFTER, IS_A, IS, DEFINED_BY, LISTED_WITH, NAME, LABEL = range(len(FAMILIES))

_MENTIONS_READ, _WORDS_READ = 80, 300  # of one entity, and of one word
_DEFINITION_REACH = 48  # tokens from the start of a sentence
_NEIGHBOURS = 3  # on each side, in a list or a table column
_EDGE = "|"  # stands for the edge of a sentence in a feature's text


class _Observed(NamedTuple):
    entities: Array  # places among the entities asked for
    family: int
    first: Array  # hashes of words
    second: Array | int = 0


@dataclass(frozen=True)
class Profiles:
    """A sparse matrix of entities by features, as its non-zero cells in order of entity."""

    entities: Array  # sorted
    rows: Array
    columns: Array
    counts: Array
    feature_hashes: Array  # sorted
    families: Array  # by feature, as are the next two
    first_words: Array
    second_words: Array
    strings: dict[int, str]  # by hash: the words that are not terms of the index

    @cached_property
    def weights(self) -> Array:
        """By cell. Each family of an entity weighs about 1, or less if little was observed."""
        damped = np.log1p(self.counts)
        cells = self.rows * len(FAMILIES) + self.families[self.columns]
        return damped / np.sqrt(np.bincount(cells, damped**2) + 1)[cells]

    def having(self, features: Array) -> Array:
        """By entity: whether it has any of these features, which are given as a mask."""
        return np.bincount(self.rows[features[self.columns]], minlength=len(self.entities)) > 0

    def described_as(self, features: Sequence[str]) -> Array:
        """By entity: whether it has any of these features, as `describe` writes them."""
        return self.having(np.isin(self.feature_hashes, feature_hashes(features)))

    def describe(self, snapshot: Snapshot, features: Array) -> list[str]:
        hashes = np.concatenate([self.first_words[features], self.second_words[features]])
        spelled = [
            word or self.strings.get(digest, "")
            for word, digest in zip(
                vocabulary.spelled(snapshot.segments, hashes), hashes.tolist(), strict=True
            )
        ]
        parts = zip(self.families[features], spelled, spelled[len(features) :], strict=False)
        return [f"{FAMILIES[family]}: {first} {second}".rstrip() for family, first, second in parts]


def feature_hashes(descriptions: Sequence[str]) -> Array:
    """The inverse of `Profiles.describe`. A text that describes no feature matches none."""
    families, firsts, seconds = [], [], []
    for description in descriptions:
        family, _, words = description.partition(": ")
        first, _, second = words.partition(" ") if family in FAMILIES[:2] else (words, "", "")
        families.append(FAMILIES.index(family) if family in FAMILIES else -1)
        firsts.append(first)
        seconds.append(second)
    second_hashes = string_hashes(seconds) * np.array(list(map(bool, seconds)), bool)
    return _hashes(np.array(families, np.int64), string_hashes(firsts), second_hashes)


def _hashes(families: Array | int, first: Array, second: Array | int) -> Array:
    return mixed(mixed(first, families), second)


class _Texts:
    """Hashes the texts of features, and keeps them for `Profiles.describe`."""

    def __init__(self) -> None:
        self.by_hash: dict[int, str] = {}
        self._edge, self._number = self.hashed([_EDGE, "0"]).tolist()

    def hashed(self, texts: Sequence[str]) -> Array:
        new = list(dict.fromkeys(texts))
        hashes = dict(zip(new, string_hashes(new).tolist(), strict=True))
        self.by_hash.update(zip(hashes.values(), new, strict=True))
        return np.fromiter(map(hashes.__getitem__, texts), np.int64, len(texts))

    def of_terms(self, segment: Segment) -> Array:
        """Every number reads as one hash, as does the edge of a sentence."""
        hashes = np.where(segment.term_flags & lx.NUMBER, self._number, segment.term_hashes)
        hashes[0] = self._edge
        return hashes


def read_word_profiles(snapshot: Snapshot, words: Array, uses: Array) -> Profiles:
    """The contexts of words, given as sorted hashes, where they are written in lower case."""
    texts, counter = _Texts(), _Counter(snapshot.positions)
    for segment in snapshot.segments:
        terms = segment.terms(words)
        owners, starts = segment.postings.gather(terms[terms > 0])
        owners = (terms > 0).nonzero()[0][owners]
        kept = _is_drawn(segment, starts, uses[owners] / _WORDS_READ)
        kept &= segment.words[starts] & lx.CASE == lx.LOWER
        starts = starts[kept].astype(np.int64)
        counter.add(_contexts(segment, texts.of_terms(segment), owners[kept], starts, starts + 1))
    return counter.profiles(words, texts.by_hash)


def read_profiles(snapshot: Snapshot, entities: Array) -> Profiles:
    """`entities` are sorted and distinct."""
    texts, names = _Texts(), snapshot.catalogue.names(entities)
    everyone, counter = np.arange(len(entities)), _Counter(snapshot.positions)
    counter.add(_Observed(everyone, NAME, texts.hashed(part)) for part in name_shapes(names))
    neighbours: list[tuple[Array, Array]] = []
    read = partial(_read_segment, snapshot, entities, texts)
    readings = map_here(snapshot, read, snapshot.segments)
    for segment, (own, beside) in zip(snapshot.segments, readings, strict=True):
        counter.add(own)
        neighbours += beside
        labelled = find(entities, segment.entity_of_key[segment.arrays["labelled.keys"]])
        chosen = (labelled >= 0) & segment.is_live[segment.arrays["labelled.documents"]]
        labels = [segment.labels[n] for n in segment.arrays["labelled.labels"][chosen].tolist()]
        counter.add([_Observed(labelled[chosen], LABEL, texts.hashed(labels))])
    owners, others = (joined([pair[side] for pair in neighbours]) for side in (0, 1))
    # An entity is listed with itself, so that standing side by side makes two entities alike.
    owners, others = (
        np.append(owners, distinct(owners)),
        np.append(others, entities[distinct(owners)]),
    )
    numbers, examples = numbered(others)
    other_names = texts.hashed(snapshot.catalogue.names(others[examples]))
    counter.add([_Observed(owners, LISTED_WITH, other_names[numbers])])
    return counter.profiles(entities, texts.by_hash)


def _read_segment(
    snapshot: Snapshot, entities: Array, texts: _Texts, segment: Segment
) -> tuple[list[_Observed], list[tuple[Array, Array]]]:
    """Contexts and definitions, and neighbours."""
    owners, mentions = _sampled_mentions(snapshot, segment, entities)
    bounds = segment.mentions.starts[mentions], segment.mentions.ends[mentions]
    contexts = _contexts(segment, texts.of_terms(segment), owners, *bounds)
    definitions = _definitions(segment, entities, owners, mentions)
    return [*contexts, *definitions], list(_neighbours(segment, owners, mentions))


def introduced_with(snapshot: Snapshot, words: Sequence[str]) -> Array:
    """The subjects of the documents whose first sentence holds one of the words."""
    hashes, found = string_hashes(words), []
    for segment in snapshot.segments:
        terms = segment.terms(hashes)
        sentences = segment.sentences.last_up_to(segment.postings.gather(terms[terms > 0])[1])
        documents = segment.sentence_documents[sentences]
        documents = documents[segment.opens_document(sentences) & segment.is_live[documents]]
        found.append(segment.entity_of_key[segment.subject_keys[documents]])
    entities = distinct(joined(found))
    return entities[entities >= 0]


class _Counter:
    """Counts observations as they come, and keeps only a number for each."""

    def __init__(self, size: int) -> None:
        self._numbers, self._cells = Interner(size), list[Array]()
        self._features: list[tuple[Array, Array, Array]] = []

    def add(self, observed: Iterable[_Observed]) -> None:
        for entities, family, first, second in observed:
            numbers, new = self._numbers.add(_hashes(family, first, second))
            seconds = np.broadcast_to(second, len(first))[new]
            self._features.append((np.full(len(new), family), first[new], seconds))
            self._cells.append(entities.astype(np.int64) << 32 | numbers)

    def profiles(self, entities: Array, strings: dict[int, str]) -> Profiles:
        order = self._numbers.hashes.argsort()
        columns = np.empty_like(order)
        columns[order] = np.arange(len(order))
        for cells in self._cells:
            cells[:] = cells >> 32 << 32 | columns[cells & 0xFFFFFFFF]
        cells, self._cells = joined(self._cells), []
        cells.sort()
        firsts = run_starts(cells).nonzero()[0]
        counts, cells = np.diff(firsts, append=len(cells)), cells[firsts]
        features = (joined([own[field] for own in self._features])[order] for field in range(3))
        families, first, second = features
        hashes = self._numbers.hashes[order]
        return Profiles(
            entities,
            cells >> 32,
            cells & 0xFFFFFFFF,
            counts,
            hashes,
            families,
            first,
            second,
            strings,
        )


def name_shapes(names: Sequence[str]) -> Iterator[list[str]]:
    """Four features of each name: its outline, first word, last word and last letters."""
    words = [unqualified(name).split() or [name] for name in names]
    lasts = [own[-1] for own in words]
    outlines = {last: _outline(last[:1] + last[1:][-3:]) for last in lasts}
    yield [f"looks like {min(len(own), 4)} {outlines[own[-1]]}" for own in words]
    yield [f"starts {own[0].casefold()}" for own in words]
    yield [f"ends {last.casefold()}" for last in lasts]
    yield [f"ends -{last[-3:].casefold()}" for last in lasts]


@lru_cache(maxsize=1 << 16)
def _outline(word: str) -> str:
    return "".join(
        "0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word
    )


def _sampled_mentions(snapshot: Snapshot, segment: Segment, entities: Array) -> tuple[Array, Array]:
    keys = segment.keys_of(entities)
    owners, mentions = segment.mentions_of_key.gather(keys)
    owners = find(entities, segment.entity_of_key[keys])[owners]
    surplus = snapshot.catalogue.counts[entities][owners] * snapshot.share / _MENTIONS_READ
    kept = _is_drawn(segment, segment.mentions.starts[mentions], surplus)
    return owners[kept], mentions[kept].astype(np.int64)


def _is_drawn(segment: Segment, positions: Array, one_in: Array) -> Array:
    """Samples by the hash of the sentence, so that batches make no difference."""
    sentences = segment.sentences.last_up_to(positions)
    draws = (segment.sentence_hashes[sentences] >> 20 & 0xFFFFF) / 0xFFFFF
    return (draws * one_in <= 1) & segment.is_live[segment.sentence_documents[sentences]]


def _contexts(
    segment: Segment, words: Array, owners: Array, starts: Array, ends: Array
) -> Iterator[_Observed]:
    for family, near_at, far_at in ((BEFORE, starts - 1, starts - 2), (AFTER, ends, ends + 1)):
        near, far = segment.terms_at(near_at), segment.terms_at(far_at)
        yield _Observed(owners, family, words[near])
        inside = near.nonzero()[0]
        pair = (far, near) if family == BEFORE else (near, far)
        yield _Observed(owners[inside], family, *(words[terms[inside]] for terms in pair))


def _definitions(
    segment: Segment, entities: Array, owners: Array, mentions: Array
) -> Iterator[_Observed]:
    """`X (...) is a small river in Vestia`: X is a river, is small, is defined by Vestia."""
    starts = segment.mentions.starts[mentions]
    opens = (segment.words[starts - 1] == 0) & (
        segment.flags_at(segment.mentions.ends[mentions]) & lx.COPULA != 0
    )
    subjects = find(entities, segment.entity_of_key[segment.subject_keys])
    documents = ((subjects >= 0) & segment.is_live).nonzero()[0].astype(np.int32)
    firsts = segment.sentence_documents.searchsorted(documents)
    has_text = firsts < segment.sentence_documents.searchsorted(documents, "right")
    documents, firsts = documents[has_text], firsts[has_text]
    # The second sentence may go on: `It is a chemical element`.
    seconds = segment.sentences.starts.take(firsts + 1, mode="clip")
    goes_on = segment.sentence_documents.take(firsts + 1, mode="clip") == documents
    goes_on &= segment.flags_at(seconds) & (lx.PERSON_PRONOUN | lx.THING_PRONOUN) != 0
    goes_on &= segment.flags_at(seconds + 1) & lx.COPULA != 0
    owners = np.concatenate([owners[opens], subjects[documents], subjects[documents[goes_on]]])
    starts = np.concatenate([starts[opens], segment.sentences.starts[firsts], seconds[goes_on]])

    terms = segment.words.clipped(starts[:, None] + np.arange(_DEFINITION_REACH)) >> 2
    flags = segment.term_flags[terms] * np.logical_and.accumulate(terms > 0, axis=1)
    links = (flags[:, :-1] & lx.COPULA != 0) & (flags[:, 1:] & lx.DETERMINER != 0)
    follows = np.pad(np.logical_or.accumulate(links, axis=1), ((0, 0), (2, 0)))[:, :-1]
    is_content = follows & lx.are_content(flags)
    is_break = (
        follows & (flags & lx.FUNCTION != 0) & (flags & (lx.CONJUNCTION | lx.DETERMINER) == 0)
    )
    breaks = is_break.cumsum(axis=1)
    letters, ends = segment.term_strings.bytes.values, segment.term_strings.bytes.offsets[1:]
    is_participle = (
        (letters[ends - 2 * (ends > 1)] == ord("e")) & (letters[ends - (ends > 0)] == ord("d"))
    )[terms]
    goes_on = np.roll(
        (is_content & ~is_participle) | (flags & (lx.HYPHEN | lx.POSSESSIVE) != 0), -1, axis=1
    )
    for family, chosen in (
        (IS_A, (breaks == 0) & ~goes_on & ~is_participle),
        (IS, (breaks == 0) & goes_on),
        (DEFINED_BY, (breaks > 0) & (breaks <= 2)),
    ):
        rows, places = (is_content & chosen).nonzero()
        yield _Observed(owners[rows], family, segment.term_hashes[terms[rows, places]])


def _neighbours(segment: Segment, owners: Array, mentions: Array) -> Iterator[tuple[Array, Array]]:
    """The entities beside each mention in a list, or above and below it in a table column."""
    before, after = (
        np.minimum(segment.arrays[f"mention.members_{side}"][mentions], _NEIGHBOURS).astype(
            np.int64
        )
        for side in ("before", "after")
    )
    places, others = ranges(mentions - before, (before + after + 1) * (before + after > 0))
    pairs = [(places, others)]
    cells = segment.arrays["cell.sentences"]
    if len(cells):
        last = segment.mentions.last_up_to(segment.sentences.ends[cells])
        first = segment.mentions.last_up_to(segment.sentences.starts[cells])
        table = mixed(segment.sentence_documents[cells], segment.arrays["cell.tables"])
        for members, columns in (
            (last, mixed(table, segment.arrays["cell.columns"])),
            (first, table),
        ):
            order = Groups.of(columns).values
            members, columns = members[order], columns[order]
            by_mention = members.argsort()
            own = find(members[by_mention], mentions)
            places = (own >= 0).nonzero()[0]
            at = by_mention[own[places]]
            for step in (-1, 1):
                near = np.clip(at + step, 0, len(members) - 1)
                same = columns[near] == columns[at]
                pairs.append((places[same], members[near[same]]))
    for places, others in pairs:
        own, other = (
            segment.entity_of_key[segment.mention_keys[m]] for m in (mentions[places], others)
        )
        is_other = (other >= 0) & (other != own)
        yield owners[places[is_other]], other[is_other]
