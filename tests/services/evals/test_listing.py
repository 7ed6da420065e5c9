from dataclasses import replace

import pytest

from tests import shop
from tests.services.evals.running import evaluate
from tests.support import Api

CASES = [
    {"id": "a", "input": "Can I return it?", "contains": "x", "tags": ["returns"]},
    {"id": "b", "input": "Who pays the RETURN?", "contains": "x", "tags": ["fees"]},
    {"id": "c", "input": "What does it cost?", "contains": "x", "tags": ["fees"]},
]


def test_results_are_found_by_the_wording_that_was_asked(api, model_server):
    dataset = shop.open_shop(api, model_server, runs=None, cases=CASES).dataset
    run = evaluate(api, dataset)["id"]
    cases = api.node(dataset, "Dataset", "cases { nodes { id } }")["cases"]["nodes"]
    api.do("casesRemove", dataset=dataset, cases=[case["id"] for case in cases])

    def keys(filters):
        found = api.node(run, "EvalRun", f"results({filters}) {{ nodes {{ case {{ key }} }} }}")
        return [each["case"]["key"] for each in found["results"]["nodes"]]

    assert keys('tag: "fees"') == ["b", "c"]
    assert keys('text: "return"') == ["a", "b"]
    assert keys('text: "return", tag: "fees"') == ["b"]
    assert keys("position: 0") == ["a"]
    assert (keys("leftOut: true"), keys("leftOut: false")) == ([], ["a", "b", "c"])


def test_all_eval_runs_are_listed_newest_first_for_those_who_see_them(api, model_server):
    dataset = shop.open_shop(api, model_server, runs=None, cases=CASES).dataset
    runs = [{"id": evaluate(api, dataset)["id"]} for _ in range(2)]
    api.do("resourceVisibilitySet", id=dataset, visibility="PRIVATE")
    listing = "{ evalRuns { nodes { id } } }"
    assert api.query(listing)["evalRuns"]["nodes"] == runs[::-1]
    assert api.as_role("viewer").query(listing)["evalRuns"]["nodes"] == []


@pytest.mark.parametrize(("role", "shown"), [("builder", 1), ("member", 0), ("viewer", 0)])
def test_a_knowledge_admin_lists_the_reports_whose_answers_they_may_read(
    api, model_server, role, shown
):
    shop.open_shop(api, model_server, runs=None, cases=CASES)
    api.do("evaluationRun", type="ANSWER", confirmedUsd="9")
    api.work()
    member = api.as_role(role)
    api.do("memberUpdate", id=member.caller.member_id, knowledgeAdmin=True)
    admin = Api(api.store, replace(member.caller, knowledge_admin=True))
    reports = admin.query("{ reports(type: ANSWER) { totalCount nodes { id } } }")["reports"]
    assert (reports["totalCount"], len(reports["nodes"])) == (shown, shown)
