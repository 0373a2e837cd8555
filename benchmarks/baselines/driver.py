"""Runs Snowball or BREDS on one job. It runs in the peers' environment, in a fresh folder.

The job comes as JSON on standard input, and the runs go to runs.json. Sentences are parsed once
for the whole grid, and that time is charged to every run.
"""

import json
import signal
import sqlite3
import sys
import time
from collections import defaultdict
from pathlib import Path

import nltk


class OutOfTimeError(BaseException):
    pass


class RememberingTagger:
    """The peers' own part-of-speech tagger. A sentence tagged before is charged, but not redone."""

    def __init__(self, path: str) -> None:
        self._tagger = nltk.data.load("taggers/maxent_treebank_pos_tagger/english.pickle")
        self.store, self.seconds_saved = sqlite3.connect(path), 0.0
        self.store.execute("CREATE TABLE IF NOT EXISTS tags (words PRIMARY KEY, tags, seconds)")

    def tag(self, words: list[str]) -> list[tuple[str, str]]:
        key, started = " ".join(words), time.process_time()
        for tags, seconds in self.store.execute(
            "SELECT tags, seconds FROM tags WHERE words = ?", [key]
        ):
            self.seconds_saved += seconds
            return list(zip(words, tags.split(), strict=True))
        tagged = self._tagger.tag(words)
        entry = key, " ".join(tag for _, tag in tagged), time.process_time() - started
        self.store.execute("INSERT INTO tags VALUES (?, ?, ?)", entry)
        return tagged


def make_peer(job: dict):
    Path("sentences.txt").write_text("\n".join(job["sentences"]) + "\n", encoding="utf-8")
    lines = [f"e1:{job['tags'][0]}", f"e2:{job['tags'][1]}", *map(";".join, job["seeds"])]
    Path("seeds.txt").write_text("\n".join(lines) + "\n")
    if job["peer"] == "snowball":
        from snowball.bootstrapping import Snowball

        return Snowball(None, "seeds.txt", None, "sentences.txt", 0, 0, job["rounds"] - 1)
    from breds.bootstrapping import BREDS

    return BREDS(job["vectors"], None, "seeds.txt", None, 0, 0, job["rounds"] - 1)


def ranking(peer) -> list:
    """Each pair with its best confidence, and how many of its sentences were extracted."""
    confidences = defaultdict(list)
    for found in peer.candidate_tuples:
        confidences[found.ent1, found.ent2].append(float(found.confidence))
    return [[*pair, max(own), len(own)] for pair, own in confidences.items()]


def bootstrap(peer, setting: dict, cap: float, spent: float) -> dict:
    """Keeps the ranking after each round, so a run that hits the cap loses only its last."""
    peer.patterns, peer.candidate_tuples = [], defaultdict(list)
    peer.current_iteration, rounds, started = 0, [], time.process_time()
    for found in peer.processed_tuples:
        found.confidence = found.confidence_old = 0.0
    vars(peer.config).update(setting)

    def end_round() -> None:
        if peer.candidate_tuples:
            rounds.append({"seconds": spent + time.process_time() - started, "rows": ranking(peer)})

    def begin_round():
        end_round()
        return type(peer).match_seeds_tuples(peer)

    def stop(*_: object) -> None:
        # The first round gets four times the cap, since without it there is no result at all.
        if rounds or time.process_time() - started > 4 * cap:
            raise OutOfTimeError

    peer.match_seeds_tuples, peer.write_relationships_to_disk = begin_round, end_round
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, cap, 1)
    is_capped = False
    try:
        peer.init_bootstrap(None)
    except OutOfTimeError:
        is_capped = True
    except SystemExit:  # its way of saying that the seeds gave no pattern
        pass
    signal.setitimer(signal.ITIMER_PROF, 0)
    return {"rounds": rounds, "capped": is_capped, "seconds": spent + time.process_time() - started}


def main() -> None:
    job = json.load(sys.stdin)
    peer = make_peer(job)
    peer.config.max_tokens_away = job["reach"]
    tagger = RememberingTagger(job["tags_file"])
    sys.modules[type(peer).__module__].load = lambda _: tagger
    peer.generate_tuples("sentences.txt")
    tagger.store.commit()
    spent, runs = time.process_time() + tagger.seconds_saved, []
    seeds = (
        peer.config.positive_seeds
        if job["peer"] == "snowball"
        else peer.config.positive_seed_tuples
    )
    given = set(seeds)
    for setting in job["grid"]:
        seeds.intersection_update(given)
        runs.append(bootstrap(peer, setting, job["cap"], spent))
    Path("runs.json").write_text(json.dumps(runs))


if __name__ == "__main__":
    main()
