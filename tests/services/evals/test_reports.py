import pytest

from rules.errors import Refusal
from tests import shop
from tests.services.evals.running import open_numbered


def evaluate(api, **arguments):
    started = api.do(
        "evaluationRun", "evaluation { id }", type="ANSWER", confirmedUsd="9", **arguments
    )
    api.work()
    return started["id"]


def listed(api):
    return [
        n["id"] for n in api.query("{ reports(type: ANSWER) { nodes { id } } }")["reports"]["nodes"]
    ]


def test_an_evaluation_covers_every_dataset_and_compares_with_another(api, model_server):
    opened = open_numbered(api, model_server, 2)
    second = api.do("datasetCreate", "dataset { id }", name="second", agent=opened.agent)["id"]
    file = {"name": "more.jsonl", "text": shop.jsonl([{"input": "More?", "contains": "Yes"}])}
    api.do("datasetImport", id=second, file=file)
    before = evaluate(api)
    model_server.script = lambda _: "OK Yes"
    fields = f'message compareReport(id: "{before}") {{ changes {{ input status otherStatus }} }}'
    after = api.node(evaluate(api), "Evaluation", fields + " totals { costUsd } cases { id }")
    assert "3 of 3 passed (100%)" in after["message"]
    assert float(after["totals"]["costUsd"]) > 0
    change = {"input": "More?", "status": "PASS", "otherStatus": "FAIL"}
    assert after["compareReport"]["changes"] == [change]


def test_cleanup_trims_a_scope_or_deletes_all(api, model_server):
    open_numbered(api, model_server, 1)
    everything, _, newest = evaluate(api), evaluate(api, scope="shop"), evaluate(api, scope="shop")
    assert api.do("reportsCleanup", "deleted", mode="DELETE_ALL", type="ANSWER", scope="../..") == 0
    assert api.do("reportsCleanup", "deleted", mode="TRIM", type="ANSWER", scope="shop") == 1
    assert listed(api) == [newest, everything]
    assert (
        api.do("reportsCleanup", "deleted", mode="DELETE_ALL", type="ANSWER", allScopes=True) == 2
    )
    files = api.store.settings.home.glob("reports/**/*.json")
    assert [file.name for file in files] == ["answer-last-run.json"]


def test_reports_need_the_knowledge_admin_role(api, model_server):
    open_numbered(api, model_server, 1)
    report, builder = evaluate(api), api.as_role("builder")
    with pytest.raises(Refusal, match="not found"):
        builder.node(report, "Evaluation", "id")
    assert builder.refusal("evaluationRun", confirmedUsd="9")["code"] == "FORBIDDEN"
    assert builder.refusal("reportsCleanup", mode="TRIM")["code"] == "FORBIDDEN"
    with pytest.raises(Refusal):
        listed(builder)
