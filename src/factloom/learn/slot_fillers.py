"""Phrases that stand where the members of a list do: `heart attack`, after `died of a`.

A lead is the two or three words before a phrase, or one content word.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, joined
from factloom.index import vocabulary
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.lists import Entries
from factloom.match.phrases import Phrases, uses_as_written
from factloom.text import lexicon as lx

_LONGEST_PHRASE = 4  # words
_LEAD_LENGTHS = (1, 2, 3)
_LEADS_TRIED = 500
_LEAST_MEMBERS = 3
_MEMBERS_SHARE = (0.08, 0.35)  # bounds on what a lead needs, of the phrases that follow it
_BETTER_LEADS, _OF_THE_BETTER = 0.75, 0.6
_LED_SHARE = 0.05  # of a phrase's uses: a common word follows every lead now and then


def with_fillers(snapshot: Snapshot, entries: Entries, seeds: Sequence[str]) -> Entries:
    members = tuple(entry[0] for entry in entries)
    fillers = snapshot.cached(("fillers", members), lambda: _fillers_like(snapshot, members))
    # The longest spelling wins, so a phrase that held a seed would hide it.
    held = [f" {seed.casefold()} " for seed in seeds]
    kept = (text for text in fillers if not any(seed in f" {text.casefold()} " for seed in held))
    return (*entries, *((text,) for text in kept))


def _fillers_like(snapshot: Snapshot, members: Sequence[str]) -> list[str]:
    """The whole runs of content words after the leads that members often follow."""
    with_names = any(member[0].isupper() for member in members)
    member_uses = _leads_of(snapshot, members, with_names)
    leads, found = Phrases(list(member_uses)), []
    for segment in snapshot.segments:
        hits = leads.find(segment)
        kept = _runs(segment, hits.ends, with_names)[:, 0] > 0
        kept &= segment.is_live_at(hits.starts)
        found.append((hits.phrases[kept], hits.ends[kept]))
    totals = np.bincount(joined([owners for owners, _ in found]), minlength=len(member_uses))
    shares = np.array(list(member_uses.values())) / np.maximum(totals, 1)
    # A short list fills little of any lead, so each is held against the better ones.
    better = np.quantile([*shares[shares > _MEMBERS_SHARE[0]], 0], _BETTER_LEADS)
    is_telling = shares >= np.clip(better * _OF_THE_BETTER, *_MEMBERS_SHARE)

    counts: Counter[str] = Counter()
    for segment, (owners, starts) in zip(snapshot.segments, found, strict=True):
        runs = _runs(segment, np.unique(starts[is_telling[owners]]), with_names)
        for run, count in Counter(map(tuple, runs.tolist())).items():
            words = ((segment.term_strings[word >> 2], word & lx.CASE) for word in run if word)
            counts[" ".join(word.title() if case else word for word, case in words)] += count
    texts = sorted(counts)
    uses = uses_as_written(snapshot, texts).tolist()
    return [text for text, own in zip(texts, uses, strict=True) if counts[text] >= _LED_SHARE * own]


def _leads_of(snapshot: Snapshot, members: Sequence[str], with_names: bool) -> dict[str, int]:
    """The leads that most members follow, and how often."""
    phrases, pairs = Phrases(members), Counter[tuple[tuple[int, ...], int]]()
    for segment in snapshot.segments:
        hits = phrases.find(segment)
        # A member may also be the head of a phrase, as `failure` is of `heart failure`.
        starts, owners = np.append(hits.starts, hits.starts - 1), np.tile(hits.phrases, 2)
        lengths = (_runs(segment, starts, with_names) > 0).sum(axis=1)
        is_whole = starts + lengths == np.tile(hits.ends, 2)
        is_whole &= np.tile(segment.is_live_at(hits.starts), 2)
        starts, owners = starts[is_whole], owners[is_whole]
        for length in _LEAD_LENGTHS:
            terms = segment.terms_at(starts[:, None] - np.arange(length, 0, -1))
            inside = (terms > 0).all(axis=1)
            inside &= (length > 1) | lx.are_content(segment.term_flags[terms[:, 0]])
            leads = map(tuple, segment.term_hashes[terms[inside]].tolist())
            pairs.update(zip(leads, owners[inside].tolist(), strict=True))
    variety, uses = Counter(lead for lead, _ in pairs), Counter[tuple[int, ...]]()
    for (lead, _), count in pairs.items():
        uses[lead] += count
    best = sorted(variety, key=lambda lead: (-variety[lead], lead))[:_LEADS_TRIED]
    spelled: Counter[str] = Counter()
    for lead in (lead for lead in best if variety[lead] >= _LEAST_MEMBERS):
        *words, last = vocabulary.spelled(snapshot.segments, np.array(lead))
        for form in lx.ARTICLES if last in lx.ARTICLES else [last]:
            spelled[" ".join([*words, form])] += uses[lead]
    return spelled


def _runs(segment: Segment, starts: Array, with_names: bool) -> Array:
    """For each start, the words of the phrase there, then zeros. A phrase ends in lower case."""
    words = segment.words.clipped(starts[:, None] + np.arange(_LONGEST_PHRASE + 1))
    is_lower = words & lx.CASE == lx.LOWER
    is_name = np.logical_and.accumulate(words & lx.CASE == lx.TITLE, axis=1) & with_names
    is_taken = lx.are_content(segment.term_flags[words >> 2]) & (is_lower | is_name)
    is_taken = np.logical_and.accumulate(is_taken, axis=1)
    is_phrase = (is_taken & is_lower).any(axis=1) & ~is_taken[:, -1]
    return words * (is_taken & is_phrase[:, None])
