import asyncio
from datetime import timedelta

from models.columns import now
from services.erasure.activity import apply_retention
from tests import shop, wizard
from tests.services.architect.test_architect import talk
from tests.services.erasure.test_people import ECHO, HERS, erase, her_run, runs, where

OLD = HERS | {"created_at": (now() - timedelta(days=20)).isoformat()}
RUNS = [OLD, *shop.CONVERSATIONS[1:]]


def expire(api, days):
    api.do("retentionSet", days=days)
    asyncio.run(apply_retention(api.store))


def test_nothing_is_deleted_until_a_period_is_set_and_has_passed(api, model_server):
    agent = shop.open_shop(api, model_server, runs=RUNS).agent

    counts = []
    for days in (None, 21, 19):
        expire(api, days)
        counts.append(len(runs(api, agent)))

    api.do("runsImport", agent=agent, file={"name": "runs.jsonl", "text": shop.jsonl(RUNS)})

    assert [*counts, len(runs(api, agent))] == [3, 3, 2, 2]
    assert api.refusal("retentionSet", days=0)["code"] == "INVALID"


def test_a_run_stays_while_a_session_reads_it(api, model_server):
    session = wizard.begin(api, model_server, runs=RUNS)

    expire(api, 10)
    kept = "run" in where(api)
    session.do("sessionCancel")
    expire(api, 10)

    assert kept
    assert not where(api) & {"run", "rating", "source"}


def test_a_change_is_still_not_measured_on_the_expired_run_that_it_came_from(api, model_server):
    twin = {"id": "twin", "input": OLD["input"], "contains": "30 days", "split": "held_out"}
    opened = shop.open_shop(api, model_server, runs=RUNS)
    (suggestion,) = shop.improve(api, opened.agent, check=False)["suggestions"]
    expire(api, 10)
    api.do("datasetImport", id=opened.dataset, file={"name": "a.jsonl", "text": shop.jsonl([twin])})

    run = api.do("suggestionsCheck", "evalRun { id }", agent=opened.agent, confirmedUsd="9")["id"]

    results = api.node(run, "EvalRun", "results { nodes { exclusion case { key } } }")["results"]
    assert {"exclusion": "COPIES_EVIDENCE", "case": {"key": "twin"}} in results["nodes"]
    assert api.node(suggestion["id"], "Suggestion", "state")["state"] == "WAITING"


def test_erasure_finds_what_was_derived_from_a_run_that_has_expired(api, model_server):
    opened = shop.open_shop(api, model_server, runs=RUNS)
    model_server.script = shop.script(ECHO)
    shop.improve(api, opened.agent, check=False)
    talk(api, model_server, ("read_evidence", {"agent": "shop"}))
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    expire(api, 10)
    assert where(api) >= {"case_revision", "suggestion", "architect_message"}

    exported = api.do("personExport", "data", endUser=HERS["user"])
    erased = erase(api)

    assert [case["input"] for case in exported["cases"]] == [HERS["input"]]
    assert (erased["runs"], erased["cases"], erased["withdrawn"]) == (0, 1, 1)
    assert where(api) == set()
