"""Trains the word vectors that BREDS needs. It runs in the peers' environment: CORPUS OUTPUT."""

import json
import re
import sys
from pathlib import Path

from gensim.models import Word2Vec

if __name__ == "__main__":
    corpus, output = map(Path, sys.argv[1:])
    words = output.with_suffix(".txt")
    with corpus.open(encoding="utf-8") as lines, words.open("w", encoding="utf-8") as plain:
        for line in lines:
            print(*re.findall(r"\w+|[^\w\s]", json.loads(line)["text"]), file=plain)
    model = Word2Vec(corpus_file=str(words), min_count=20, epochs=2, workers=1)
    model.wv.save_word2vec_format(str(output), binary=True)
    words.unlink()
