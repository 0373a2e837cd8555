"""Learning through an engine: budgets, repeats, rate limits and keys, against stand-ins."""

from contextlib import closing

import pytest
from stand_ins import CAPITALS, KEY, TYPES

import factloom
from factloom.engines.kinds import connect
from factloom.progress import silent

BRAVE = "/res/v1/web/search"


def learn(path, engine, **options):
    options = {"types": TYPES, "engine": engine} | options
    return engine.open(path).learn(iter(CAPITALS[:3]), ["country", "city"], **options)


def best(rows):
    return sorted(row.names for row in rows[: len(CAPITALS)])


@pytest.fixture
def searxng(site):
    return factloom.Engine(f"searxng={site.url}")


@pytest.fixture
def brave(site, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    return factloom.Engine(f"brave={site.url}{BRAVE}")


def search(engine, path, phrase, depth=500):
    with engine.fetching_into(engine.open(path).path, silent) as remote:
        return len(remote.search([(phrase,)], depth)[0]), " ".join(remote.summary())


@pytest.mark.parametrize(("kind", "method"), [("searxng", "contrast"), ("brave", "dual-ext")])
def test_it_learns_from_the_web_and_a_repeat_is_free(kind, method, request, site, tmp_path):
    engine = request.getfixturevalue(kind)
    first = learn(tmp_path / "i", engine, method=method)
    assert best(first.table(all=True)) == CAPITALS
    assert first.rows[0].evidence[0].source.startswith(f"{site.url}/page/")
    assert len(site.paths("/page")) == len(CAPITALS)
    site.requests.clear()
    again = learn(tmp_path / "i", engine, method=method)
    assert (again.model, site.requests) == (first.model, [])
    assert all(KEY.encode() not in file.read_bytes() for file in (tmp_path / "i").iterdir())


def test_the_command_line_shows_its_budget_and_keeps_it(site, cli, tmp_path):
    (seeds := tmp_path / "seeds.csv").write_text("country,city\nAldland,Aldton\nBirland,Birton\n")
    options = "--engine", f"searxng={site.url}", "--max-queries", 30, "--max-documents", 5
    done = cli("learn", tmp_path / "i", seeds, *options, "--save", tmp_path / "r.toml")
    assert done.code == 0, done.stderr
    assert "at most 30 queries and 5 documents" in done.stderr.splitlines()[0]
    assert len(site.paths("/search")) <= 30 and 2 < len(site.paths("/page")) <= 5
    done = cli("extract", tmp_path / "other", tmp_path / "r.toml", *options[:2], "--all")
    assert "Hazland,Hazton" in done.stdout


def test_a_relation_learned_locally_extracts_through_an_engine(site, searxng, build, tmp_path):
    local = build([text for _, text in list(site.pages.values())[:5]])
    relation = local.learn(CAPITALS[:3], ["country", "city"], types=TYPES)
    assert (
        best(searxng.open(tmp_path / "i").extract(relation, engine=searxng, all=True)) == CAPITALS
    )


def test_a_set_grows_through_an_engine(searxng, tmp_path):
    seeds = [country for country, _ in CAPITALS[:3]]
    relation = searxng.open(tmp_path / "i").learn(seeds, ["country"], engine=searxng)
    assert ("Hazland",) in [row.names for row in relation.table(all=True)]


def test_an_interrupted_run_resumes(site, searxng, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Fetching" and done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(tmp_path / "i", searxng, progress=interrupt)
    assert factloom.open(tmp_path / "i").info().documents == 5
    assert best(learn(tmp_path / "i", searxng).table(all=True)) == CAPITALS
    asked = [(path, str(query)) for path, query, _ in site.requests if path != "/robots.txt"]
    assert len(asked) == len(set(asked))


def test_a_removed_document_is_fetched_again(site, searxng, tmp_path):
    learn(tmp_path / "i", searxng)
    assert factloom.open(tmp_path / "i").remove(f"{site.url}/page/7") == 1
    assert best(learn(tmp_path / "i", searxng).table(all=True)) == CAPITALS


def test_paging_stops_at_the_depth_the_end_or_the_services_cap(site, searxng, brave, tmp_path):
    assert search(searxng, tmp_path / "a", "soup", depth=7)[0] == 7
    assert len(site.paths("/search")) == 2
    assert search(searxng, tmp_path / "a", "soup")[0] == 12
    assert search(brave, tmp_path / "b", "absent")[0] == 0
    site.pages = {f"/page/{n}": ("Soup", "soup") for n in range(230)}
    with closing(connect(brave.address)) as service:
        assert [service.search(("soup",), n).following for n in (0, 8, 9)] == [1, 9, None]


def test_a_partial_reply_is_reported_and_asked_for_again(site, searxng, tmp_path):
    site.scripted["/search"] = [(200, {}, {"results": [], "unresponsive_engines": [["a", "b"]]})]
    found, notes = search(searxng, tmp_path / "i", "soup")
    assert found == 0 and "partial" in notes
    assert search(searxng, tmp_path / "i", "soup")[0] == 12


def test_rate_limits_are_waited_out(site, brave, waits):
    site.scripted[BRAVE] = [(429, {"Retry-After": "7"}, ""), (503, {}, "")]
    with closing(connect(brave.address)) as service:
        assert [len(service.search(("soup",), 0).keys) for _ in range(2)] == [12, 12]
    assert waits == [7, 2, 1]


def test_a_lagging_wiki_is_waited_for(site, waits):
    lag = {"MediaWiki-API-Error": "maxlag", "Retry-After": "5"}
    found = {"query": {"search": [{"pageid": 3}]}, "continue": {"sroffset": 10_000}}
    site.scripted["/api.php"] = [(200, lag, {"error": {"code": "maxlag"}}), (200, {}, found)]
    with closing(connect(f"mediawiki={site.url}/api.php")) as service:
        assert service.search(("soup",), 9_900) == (["3"], None, False)
    assert waits == [5]


def test_a_failed_shard_makes_a_reply_partial(site, monkeypatch):
    monkeypatch.setenv("ELASTICSEARCH_API_KEY", KEY)
    hits = {"hits": [{"_index": "news", "_id": "1"}]}
    reply = {"timed_out": False, "_shards": {"failed": 1}, "hits": hits}
    site.scripted["/news/_search"] = [(200, {}, reply)]
    with closing(connect(f"elasticsearch={site.url}/news")) as service:
        assert service.search(("soup",), 0) == (["news/1"], None, True)
    assert site.requests[0][2]["Authorization"] == f"ApiKey {KEY}"


_SPENT = {
    "X-RateLimit-Limit": "1, 9",
    "X-RateLimit-Remaining": "1, 0",
    "X-RateLimit-Reset": "1, 9000",
}


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(429, _SPENT, "")], "wait of 9,000 s"),
        ([(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, "")], "asks for a wait"),
        ([(503, {}, "")] * 5, "5 tries failed"),
        ([(422, {}, f"{KEY} is invalid")], "Check the key"),
        ([(301, {"Location": "/elsewhere"}, "")], "has moved"),
        ([(200, {}, "<html>")], "not JSON"),
        ([(200, {}, {"other": 1})], "Check the kind"),
    ],
)
def test_a_failure_names_its_cause_and_no_key(site, brave, tmp_path, replies, message):
    site.scripted[BRAVE] = list(replies)
    with pytest.raises(factloom.EngineError, match=message) as caught:
        search(brave, tmp_path / "i", "soup")
    assert KEY not in str(caught.value) and len(site.requests) == len(replies)


def test_pages_are_not_sent_the_key(site, brave, tmp_path):
    search(brave, tmp_path / "i", "soup", depth=1)
    assert [KEY in str(headers) for _, _, headers in site.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("altavista=http://127.0.0.1", "KIND is one of"),
        ("mediawiki", "whole address"),
        ("brave=http://127.0.0.1", "BRAVE_API_KEY"),
        ("opensearch=http://127.0.0.1", "index's name"),
        (f"opensearch=http://me:{KEY}@127.0.0.1/news", "environment"),
    ],
)
def test_a_misnamed_engine_is_refused_at_once(address, message):
    with pytest.raises(factloom.EngineError, match=message) as caught:
        factloom.Engine(address)
    assert KEY not in str(caught.value)


def test_seeds_that_the_engine_lacks_are_refused(searxng, tmp_path):
    with pytest.raises(factloom.EngineError, match="no document that holds a seed"):
        searxng.open(tmp_path / "i").learn([("Oz", "Emerald City")], engine=searxng)
