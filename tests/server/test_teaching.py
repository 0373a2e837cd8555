"""Learning, decisions and audits over HTTP."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import factloom
from factloom.server.problems import StoppedError

RELATION = "relations/capital"


def names_of(rows):
    return [row["names"] for row in rows]


def test_decisions_show_at_once_survive_a_restart_and_bind_the_command_line(
    serving, sample, capital_file, cli
):
    with serving(sample) as api:
        api.learn_capitals()
        wrong, right = api.rows()[5]["names"], api.rows(part="below")[0]["names"]
        api.decide(wrong, "rejected")
        assert api.decide(right, "accepted")["standing"]["pending"] == 2
        kept = names_of(api.rows())
        assert right in kept and wrong not in kept
    with serving(sample) as api:
        decided = {tuple(row["names"]): row["verdict"] for row in api.rows(part="decided")}
        assert (decided[tuple(wrong)], decided[tuple(right)]) == ("rejected", "accepted")
        exported = api.get(f"{RELATION}/export/csv").text
        api.decide(wrong, "undecided")
        assert wrong in names_of(api.rows())
        api.decide(wrong, "rejected")
    assert cli("extract", sample, capital_file).stdout == exported
    kept = [line[:2] for line in csv.reader(io.StringIO(exported))]
    assert right in kept and wrong not in kept


def test_the_cutoff_is_saved(api, sample, capital_file):
    api.learn_capitals()
    scores = [row["score"] for row in api.rows()]
    cutoff = (max(score for score in scores if score < 1) + min(scores)) / 2
    kept = api.ok("PUT", f"{RELATION}/cutoff", {"cutoff": cutoff})["standing"]["kept"]
    assert kept == sum(score >= cutoff for score in scores) < len(scores)
    assert len(factloom.open(sample).extract(capital_file)) == kept


def test_a_rejected_pattern_stays_listed_and_gives_no_evidence(api):
    api.learn_capitals()
    query = api.rows()[0]["evidence"][0]["pattern"]

    def is_used():
        return any(q["pattern"] == query for r in api.rows(evidence=100) for q in r["evidence"])

    relation = api.ok("PUT", f"{RELATION}/patterns", {"query": query, "verdict": "rejected"})
    assert [p["query"] for p in relation["patterns"] if p["verdict"] == "rejected"] == [query]
    assert relation["standing"] is None and not is_used()
    api.ok("PUT", f"{RELATION}/patterns", {"query": query, "verdict": "undecided"})
    assert is_used()
    partial = {"query": '"city of $city"', "verdict": "accepted"}
    assert "$country" in api.put(f"{RELATION}/patterns", json=partial).json()["error"]


def test_merged_names_are_one_entity_until_they_are_parted(api):
    api.learn_capitals()
    api.ok("PUT", f"{RELATION}/merged", {"names": ["Toronto", "Ottawa"]})
    assert names_of(api.rows(containing="canad")) == [["Canada", "Toronto"]]
    api.ok("PUT", f"{RELATION}/merged", {"names": ["Toronto", "Ottawa"], "merged": False})
    assert names_of(api.rows(containing="canad")) == [["Canada", "Ottawa"]]


def test_a_verdict_is_taken_back_under_any_spelling(api):
    api.learn_capitals()
    api.decide(["norway", "OSLO"], "rejected")
    assert api.rows(row=["Norway", "Oslo"])[0]["verdict"] == "rejected"
    assert api.decide(["Norway", "Oslo"], "undecided")["rejected"] == []


def test_doubtful_rows_are_undecided_and_less_sure_than_the_best(api):
    api.learn_capitals()
    offered = api.rows(part="doubtful", limit=5)
    best = next(row for row in api.rows() if row["verdict"] == "undecided")
    assert len({tuple(row["names"]) for row in offered}) == 5
    assert offered[0]["score"] < best["score"]
    api.decide(offered[0]["names"], "rejected")
    assert {row["verdict"] for row in api.rows(part="doubtful", limit=50)} == {"undecided"}


def test_a_learned_relation_is_a_clause(api):
    api.learn_capitals()
    table = api.ok("POST", "query", {"query": "@capital($a, $b)", "limit": 1000})
    assert sorted(names_of(table["rows"])) == sorted(names_of(api.rows()))


def test_a_relation_is_never_overwritten(api, capital_file):
    api.learn_capitals()
    before = capital_file.read_bytes()
    lesson = {"name": "Capital", "columns": ["x"], "seeds": [["Peru"]]}
    assert api.post("relations", json=lesson).status_code == 409
    assert capital_file.read_bytes() == before


def test_an_odd_decision_leaves_the_file_as_it_was(api, capital_file):
    api.learn_capitals()
    before = capital_file.read_bytes()
    for part, decision in (
        ("patterns", {"query": "", "verdict": "rejected"}),
        ("rows", {"names": ["Peru"], "verdict": "accepted"}),
        ("merged", {"names": ["Peru", "Peru"]}),
    ):
        assert api.put(f"{RELATION}/{part}", json=decision).status_code == 400
    assert capital_file.read_bytes() == before


def test_a_failed_run_says_why_and_saves_nothing(api, capital_file):
    job = api.finished(api.start_capitals(seeds=[["Canadda", "Ottawwa"]]))
    assert job["state"] == "failed" and "Canadda" in job["error"]
    assert not capital_file.exists()


def test_a_cancelled_run_stops_and_saves_nothing(api, gate, capital_file):
    learning = gate(api.index, "learn")
    job = api.start_capitals()
    assert learning.reached.wait(60)
    assert api.ok("DELETE", f"jobs/{job['id']}")["state"] == "cancelled"
    learning.opened.set()
    assert learning.left.wait(60) and isinstance(learning.error, StoppedError)
    assert not capital_file.exists()


def test_decisions_made_while_learning_again_are_kept(api, gate, capital_file):
    api.learn_capitals()
    learning = gate(api.index, "learn")
    job = api.ok("POST", f"{RELATION}/learn")
    assert api.post(f"{RELATION}/learn").status_code == 409
    api.decide(["Norway", "Oslo"], "rejected")
    factloom.Relation.load(capital_file).reject(["Italy", "Rome"]).save(capital_file)
    learning.opened.set()
    assert api.finished(job)["state"] == "done"
    assert api.ok("GET", RELATION)["rejected"] == [["Norway", "Oslo"], ["Italy", "Rome"]]
    assert api.rows(containing="Oslo") == []


def test_no_client_loses_another_s_decision(api):
    api.learn_capitals()
    rows = names_of(api.rows())[3:19]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda names: api.decide(names, "accepted"), rows))
    assert sorted(api.ok("GET", RELATION)["accepted"]) == sorted(rows)


def test_an_audit_lasts_until_the_table_changes(serving, sample):
    with serving(sample) as api:
        api.learn_capitals()
        assert api.ok("GET", f"{RELATION}/audit") is None
        drawn = api.ok("POST", f"{RELATION}/audit", {"size": 10})
        assert drawn["estimate"] is None and drawn["kept"] == len(api.rows())
        rows = drawn["sample"]["rows"]
        assert [(row["kept"], row["verdict"]) for row in rows] == [(True, "undecided")] * 10
        for place, row in enumerate(rows):
            api.decide(row["names"], "rejected" if place < 2 else "accepted")
    with serving(sample) as api:
        audit = api.ok("GET", f"{RELATION}/audit")
        assert names_of(audit["sample"]["rows"]) == names_of(rows)
        estimate = audit["estimate"]
        assert (estimate["right"], estimate["wrong"]) == (8, 2)
        assert estimate["low"] < 0.8 <= estimate["precision"] < estimate["high"] < 1
        api.finished(api.ok("POST", f"{RELATION}/learn"))
        assert api.ok("GET", f"{RELATION}/audit") is None


def test_sixteen_clients_query_during_learning_and_indexing(api, sample):
    finished, asked = Event(), {"query": '"$x is the capital of $y"', "limit": 100, "evidence": 0}
    before = api.ok("POST", "query", asked)["total"]

    def keep_asking():
        totals = {api.ok("POST", "query", asked)["total"]}
        while not finished.wait(0.1):
            totals.add(api.ok("POST", "query", asked)["total"])
        return totals

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(keep_asking) for _ in range(16)]
        try:
            job = api.start_capitals()
            factloom.build(sample, ["Tarn is the capital of Vestia."])
            assert api.finished(job)["state"] == "done"
        finally:
            finished.set()
    assert all(client.result() <= {before, before + 1} for client in clients)
    assert ["Tarn", "Vestia"] in names_of(api.ok("POST", "query", asked)["rows"])
    assert ["Vestia", "Tarn"] in names_of(api.rows(part="all", containing="Vestia"))
