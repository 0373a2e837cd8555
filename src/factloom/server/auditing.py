"""Keeps an audit's sample beside the relation file, whose decisions are its verdicts."""

from dataclasses import asdict, replace
from pathlib import Path

import orjson
from xxhash import xxh3_64_hexdigest

from factloom import Relation
from factloom.files import replacing
from factloom.progress import Progress
from factloom.results.audit import Audit
from factloom.server import inputs, outputs
from factloom.server.teaching import Teaching


def draw(teaching: Teaching, name: str, asked: inputs.Draw, progress: Progress) -> None:
    review = teaching.review(name, progress)
    record = asdict(review.audit(asked.size, asked.seed))
    with replacing(_path(teaching, name)) as file:
        file.write(orjson.dumps({"table": _fingerprint(teaching, review.relation), **record}))


def current(teaching: Teaching, name: str, progress: Progress) -> outputs.Audit | None:
    """None if no sample was drawn, or if the table has changed by more than verdicts on rows."""
    try:
        record = orjson.loads(_path(teaching, name).read_bytes())
        fingerprint, audit = record.pop("table"), Audit(**record)
    except FileNotFoundError, ValueError, KeyError, TypeError, AttributeError:
        return None
    if fingerprint != _fingerprint(teaching, teaching.shelf.load(name)):
        return None
    review = teaching.review(name, progress)
    rows = review.named(audit.sample)
    verdicts = review.verdicts(rows)
    return outputs.Audit(
        sample=outputs.Table.of(rows, len(rows), 1, verdicts),
        kept=audit.population + audit.vouched,
        estimate=audit.estimate(verdicts.count("accepted"), verdicts.count("rejected")),
    )


def _path(teaching: Teaching, name: str) -> Path:
    return teaching.shelf.path(name).with_suffix(".audit.json")


def _fingerprint(teaching: Teaching, relation: Relation) -> str:
    unjudged = replace(relation.model, accepted=(), rejected=())
    return xxh3_64_hexdigest(repr((unjudged, teaching.index.snapshot.manifest)).encode())
