"""The sentences that hold both of a task's types, tagged by factloom's own mention layer."""

from collections import Counter, defaultdict
from typing import NamedTuple

from baselines.tasks import Task
from factloom.learn.occurrences import FIRST_IN_PATTERN, find_occurrences
from factloom.match.scope import Scope
from factloom.results.evidence import Evidence
from factloom.text.tokens import token_bounds

TAGS = ("FIRST", "SECOND")
Row = tuple[str, ...]


class Tagged(NamedTuple):
    document_id: int
    text: str
    rows: frozenset[Row]  # the pairs of names in it


def tagged_sentences(task: Task) -> list[Tagged]:
    snapshot, spans, rows = task.index.snapshot, defaultdict(dict), defaultdict(set)
    domains = [each.domain for each in task.ranges]
    for found in find_occurrences(snapshot, task.ranges, Scope(), with_misread=True):
        if found.arrangement.about is not None:
            continue
        # The peers read neither pronouns nor the far members of a list.
        found = found.take((found.demands < FIRST_IN_PATTERN).all(axis=1))
        home = snapshot.segments.index(found.segment)
        names = zip(
            *(d.names(v) for d, v in zip(domains, found.values.T, strict=True)), strict=True
        )
        for at, row in enumerate(names):
            key = home, int(found.sentences[at])
            rows[key].add(row)
            for place, column in enumerate(found.arrangement.in_text):
                span = int(found.ends[at, place]), column, row[column]
                spans[key].setdefault(int(found.starts[at, place]), span)
    sentences = []
    for (home, sentence), own in spans.items():
        segment = snapshot.segments[home]
        first = int(segment.sentences.starts[sentence])
        text = Evidence(snapshot, int(snapshot.bases[home]) + first).sentence
        marked = _marked(text, {start - first: (e - first, *n) for start, (e, *n) in own.items()})
        document_id = int(segment.document_ids[segment.sentence_documents[sentence]])
        sentences.append(Tagged(document_id, marked, frozenset(rows[home, sentence])))
    return sorted(sentences, key=lambda each: each[:2])


def code_of(name: str) -> str:
    """The peers compare strings and count tokens, so every spelling becomes one same token."""
    return f"N{name.encode().hex()}"


def name_of(code: str) -> str:
    return bytes.fromhex(code[1:]).decode()


def _marked(text: str, spans: dict[int, tuple]) -> str:
    starts, ends = token_bounds(text)
    text, pieces, done = text.replace("<", " ").replace(">", " "), [], 0
    for start, (end, column, name) in sorted(spans.items()):
        if end <= len(ends) and starts[start] >= done:
            tag = TAGS[column]
            pieces += [text[done : starts[start]], f"<{tag}>{code_of(name)}</{tag}>"]
            done = ends[end - 1]
    return " ".join(" ".join([*pieces, text[done:]]).split())


def by_cooccurrence(sentences: list[Tagged]) -> list[Row]:
    """The baseline that learns nothing: pairs ranked by how many sentences hold them."""
    counts = Counter(row for sentence in sentences for row in sentence.rows)
    return sorted(counts, key=lambda row: (-counts[row], row))
