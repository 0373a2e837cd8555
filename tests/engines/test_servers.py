"""A real MediaWiki and a real OpenSearch, which `scripts/servers` starts."""

import json
import os
from contextlib import closing

import httpx
import pytest
from stand_ins import ARTICLES, CAPITALS, TYPES

import factloom
from factloom.engines import mediawiki, opensearch
from factloom.engines.kinds import connect
from factloom.engines.service import Missed
from factloom.progress import silent

INDEX = "factloom-test"


def server(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set: see scripts/servers")


@pytest.fixture(scope="module")
def wiki():
    address = server("FACTLOOM_TEST_MEDIAWIKI")
    with httpx.Client(trust_env=False, timeout=60) as client:
        for title, text in ARTICLES.items():
            markup = text.replace(title, f"'''{title}'''", 1).replace("Hazton", "[[Hazton]]")
            edit = {"action": "edit", "title": title, "text": markup, "token": "+\\"}
            reply = client.post(address, data=edit | {"format": "json"}).json()
            assert reply["edit"]["result"] == "Success"
    return f"mediawiki={address}"


@pytest.fixture(scope="module")
def cluster():
    with httpx.Client(base_url=server("FACTLOOM_TEST_OPENSEARCH"), trust_env=False) as client:
        client.timeout = 60
        lines = (
            json.dumps(line) + "\n"
            for title, text in ARTICLES.items()
            for line in ({"index": {"_id": f"a/{title}"}}, {"head": title, "story": {"body": text}})
        )
        headers = {"Content-Type": "application/x-ndjson"}
        reply = client.post(f"/{INDEX}/_bulk?refresh", content="".join(lines), headers=headers)
        assert not reply.json()["errors"]
        yield f"opensearch={client.base_url.join(INDEX)}?text=story.body&title=head"
        client.delete(f"/{INDEX}")


@pytest.fixture(params=["wiki", "cluster"])
def engine(request):
    return factloom.Engine(request.getfixturevalue(request.param))


def test_it_learns_and_extracts_and_a_repeat_is_free(engine, tmp_path):
    index = engine.open(tmp_path / "i")
    first, again = (
        index.learn(CAPITALS[:3], ["country", "city"], types=TYPES, engine=engine) for _ in range(2)
    )
    assert index.info().documents == len(CAPITALS)
    assert "Sent 0 queries and fetched 0 documents." in again.notes
    extracted = engine.open(tmp_path / "other").extract(first, engine=engine, all=True)
    for rows in (first.table(all=True), extracted):
        assert sorted(row.names for row in rows[: len(CAPITALS)]) == CAPITALS
        assert rows[0].evidence[0].document.title == rows[0].names[0]


def test_paging_phrases_and_empty_results(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(mediawiki, "_PAGE", 5)
    monkeypatch.setattr(opensearch, "_PAGE", 5)
    queries = [("the soup",), ("soup the",), ("soup", "capital"), ('a "quoted" \\ OR name',)]
    with engine.fetching_into(engine.open(tmp_path / "i").path, silent) as remote:
        results = remote.search(queries, 50)
        assert [len(set(ids)) for ids in results] == [12, 0, 0, 0]
        assert remote.holds(results[0]).all()


def test_a_result_may_be_gone_when_it_is_fetched(engine):
    key = "999999" if engine.address.startswith("mediawiki") else f"{INDEX}/gone"
    with closing(connect(engine.address)) as service:
        assert list(service.fetch([key])) == [(key, Missed("deleted or empty"))]


def test_a_wrong_index_or_field_is_named(cluster):
    wrong = {
        "index_not_found": cluster.replace(INDEX, "absent"),
        "text=FIELD": cluster.split("?")[0],
    }
    for message, address in wrong.items():
        with (
            closing(connect(address)) as service,
            pytest.raises(factloom.EngineError, match=message),
        ):
            service.search(("soup",), 0)
