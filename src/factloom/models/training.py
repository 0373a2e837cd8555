"""Trains the entity vectors with gensim's word2vec. Nothing else imports gensim."""

from itertools import pairwise

import numpy as np

from factloom.arrays import Array, Ragged
from factloom.errors import InputError
from factloom.extras import require
from factloom.index.snapshot import Snapshot
from factloom.models.training_lines import training_lines
from factloom.models.vectors import save_vectors
from factloom.progress import Progress

_LEAST_USES = 3  # of a token; fewer give a vector that is mostly noise
_FIRST_RATE, _LAST_RATE = 0.05, 0.0005
_TOKENS_READ_ONCE, _MOST_EPOCHS = 100_000_000, 100  # a hundredth of it is read ten times
_BATCH = 50_000  # lines between reports of progress


def train_vectors(
    snapshot: Snapshot,
    dimensions: int,
    epochs: int | None,
    seed: int,
    jobs: int,
    progress: Progress,
) -> int:
    """Returns how many entities have a vector. With one job, a seed fixes the outcome."""
    if min(dimensions, 1 if epochs is None else epochs, jobs) < 1 or not 0 <= seed < 2**32:
        raise InputError("Give 1 or more for dimensions, epochs and jobs, and a seed from 0 up.")
    gensim = require("gensim.models", "python scripts/install_gensim.py")
    progress("Reading the index", 0, None)
    lines = training_lines(snapshot)
    uses = np.bincount(lines.values, minlength=len(snapshot.catalogue))
    vocabulary = (uses >= _LEAST_USES).nonzero()[0]
    entities = vocabulary[vocabulary < len(snapshot.catalogue)]
    if len(entities) < 2:
        raise InputError(
            f"{snapshot.folder} has too little text for vectors: a name needs {_LEAST_USES} "
            "different sentences. Add documents first."
        )
    passes = round((_TOKENS_READ_ONCE / len(lines.values)) ** 0.5)
    epochs = epochs or min(max(passes, 1), _MOST_EPOCHS)
    keys = np.full(len(uses), "", object)
    keys[vocabulary] = list(map(str, vocabulary.tolist()))
    # Skip-gram, as it does better than CBOW on rare tokens, and most names are rare.
    model = gensim.Word2Vec(vector_size=dimensions, sg=1, min_count=1, seed=seed, workers=jobs)
    model.build_vocab_from_freq(dict(zip(keys[vocabulary], uses[vocabulary].tolist(), strict=True)))
    batches = [*range(0, len(lines), _BATCH)] * epochs
    rates = pairwise(np.linspace(_FIRST_RATE, _LAST_RATE, len(batches) + 1).tolist())
    for done, (first, (start_rate, end_rate)) in enumerate(zip(batches, rates, strict=True)):
        progress("Training vectors", done, len(batches))
        batch = _spelled(lines, first, keys)
        model.train(batch, None, len(batch), epochs=1, start_alpha=start_rate, end_alpha=end_rate)
    matrix = model.wv[keys[entities].tolist()]
    # All the vectors share one direction, which would make every pair of names look alike.
    save_vectors(snapshot, entities, matrix - matrix.mean(axis=0))
    return len(entities)


def _spelled(lines: Ragged, first: int, keys: Array) -> list[list[str]]:
    offsets = lines.offsets[first : first + _BATCH + 1]
    tokens = keys[lines.values[offsets[0] : offsets[-1]]].tolist()
    return [tokens[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]
