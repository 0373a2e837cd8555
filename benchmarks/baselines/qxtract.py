"""The paper's Q&S: Snowball, on documents retrieved by queries learned in the manner of QXtract."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baselines.peers import GRID, Peers, Result
from baselines.tagging import Tagged
from baselines.tasks import Task
from factloom.arrays import Array, distinct, joined
from factloom.index.snapshot import Snapshot
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuples import keywords_of
from factloom.learn.engine import LocalEngine
from factloom.match.scope import Scope
from factloom.text import lexicon as lx

_CONFIDENT_ROWS = 100  # of Snowball's on the sample: a document that holds one is useful


def query_and_snowball(
    task: Task, sentences: Sequence[Tagged], peers: Peers, scope: Scope, sample_size: int
) -> tuple[float, Result]:
    """The CPU seconds of phase I, and the result of phase II, which sees only `scope`.

    As in the paper, it gets as many documents to learn from as PRDualRank had, and as many
    queries, of the same depth.
    """
    started, snapshot, settings = time.process_time(), task.index.snapshot, Settings()
    queries = [*map(keywords_of, task.seeds), *((name,) for row in task.seeds for name in row)]
    found = LocalEngine(snapshot, Scope()).search(queries, max(sample_size // 2 // len(queries), 1))
    everything = distinct(joined([segment.document_ids for segment in snapshot.segments]))
    chance = np.random.default_rng(0).permutation(everything)
    sample = distinct(joined([*found, chance[: max(sample_size - len(joined(found)), 0)]]))
    in_sample = _within(sentences, sample)
    labelling = next(peers.results("snowball", task, in_sample, GRID[:1]))
    rows = {*labelling.ranking[:_CONFIDENT_ROWS], *task.seeds}
    useful = distinct(np.array([each.document_id for each in in_sample if each.rows & rows]))
    words = _telling_words(snapshot, sample, useful)[: settings.k_width]
    retrieved = LocalEngine(snapshot, scope).search([(word,) for word in words], settings.k_depth)
    first_phase = time.process_time() - started + labelling.seconds
    result = peers.best("snowball", task, _within(sentences, joined(retrieved)))
    return first_phase, replace(result, capped=result.capped + labelling.capped)


def _within(sentences: Sequence[Tagged], ids: Array) -> list[Tagged]:
    wanted = set(ids.tolist())
    return [sentence for sentence in sentences if sentence.document_id in wanted]


def _telling_words(snapshot: Snapshot, sample: Array, useful: Array) -> list[str]:
    """By Robertson's selection weight, which is QXtract's Okapi strategy."""
    in_sample, in_useful = _document_counts(snapshot, sample), _document_counts(snapshot, useful)

    def weight(word: str) -> float:
        hits, others = in_useful[word], in_sample[word] - in_useful[word]
        odds = (hits + 0.5) / (len(useful) - hits + 0.5)
        return hits * math.log(odds * (len(sample) - len(useful) - others + 0.5) / (others + 0.5))

    return sorted(sorted(in_useful), key=weight, reverse=True)


def _document_counts(snapshot: Snapshot, ids: Array) -> Counter[str]:
    counts: Counter[str] = Counter()
    for segment in snapshot.segments:
        sentences = np.isin(segment.document_ids, ids)[segment.sentence_documents].nonzero()[0]
        lengths = segment.sentences.ends[sentences] - segment.sentences.starts[sentences]
        documents = segment.sentence_documents[sentences].astype(np.int64).repeat(lengths)
        terms = distinct(documents << 32 | segment.words_of_sentences(sentences) >> 2) & 0xFFFFFFFF
        terms = terms[segment.term_flags[terms] & (lx.WORD | lx.FUNCTION | lx.NUMBER) == lx.WORD]
        for term, count in zip(*np.unique(terms, return_counts=True), strict=True):
            counts[segment.term_strings[int(term)]] += int(count)
    return counts
