from tests import shop, wizard
from tests.access.world import rows_of
from tests.services.access.team import code_of, outcome
from tests.services.erasure.test_people import HERS, MARK, RUNS, erase, her_run
from tests.services.evals.running import open_numbered, start
from tests.services.evals.test_reports import evaluate
from tests.services.knowledge.library import create

NODE = "query($id: ID!) { node(id: $id) { id } }"


def tables_with(api, text):
    with api.store.reading(None) as tx:
        return {row.split()[0] for row in rows_of(tx) if text in row}


def test_a_deleted_dataset_leaves_its_costs_and_its_name_and_no_text(api, model_server):
    opened = open_numbered(api, model_server, 2, lambda _: MARK, contains=MARK)
    evaluate(api)
    run = api.query("{ evalRuns { nodes { id } } }")["evalRuns"]["nodes"][0]["id"]
    api.do("gradeConfirm", of={"evalRun": run, "position": 0}, note=MARK)
    spent = api.query("{ spending { usd } }")
    assert outcome(api.as_role("operator"), "datasetDelete", id=opened.dataset) == "FORBIDDEN"

    api.do("datasetDelete", id=opened.dataset)

    assert {code_of(api, NODE, id=each) for each in (opened.dataset, run)} == {"NOT_FOUND"}
    assert tables_with(api, MARK) == tables_with(api, "Question 1") == set()
    assert list(api.store.settings.home.glob("reports/**/*.json")) == []
    assert api.query("{ spending { usd } }") == spent
    api.do("datasetCreate", name="questions", agent=opened.agent)


def test_a_dataset_stays_while_a_suite_or_unfinished_work_uses_it(api, model_server):
    opened = shop.open_shop(api, model_server, cases=wizard.CASES)

    def why():
        return api.refusal("datasetDelete", id=opened.dataset)["message"]

    suite = api.do("suiteCreate", "suite { id }", dataset=opened.dataset, name="gate")["id"]
    assert why() == "'questions' is used by a suite. Delete that first."
    api.do("suiteDelete", id=suite)
    run = start(api, opened.dataset)
    assert "an eval run" in why()
    api.do("evalRunCancel", id=run)
    budget = {"budgetUsd": "5", "confirmedUsd": "5"}
    session = api.do("sessionStart", "session { id }", agent=opened.agent, **budget)["id"]
    assert "an open session" in why()
    api.do("sessionCancel", id=session)

    api.do("datasetDelete", id=opened.dataset)

    ended = api.node(session, "ImprovementSession", "status dataset { id } attempts { number }")
    assert (ended["status"], ended["dataset"]) == ("CANCELLED", None)


def test_erasure_still_finds_what_came_of_a_deleted_dataset(api, model_server):
    opened = shop.open_shop(api, model_server, runs=RUNS)
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    start(api, opened.dataset)
    api.work()
    api.do("datasetDelete", id=opened.dataset)

    assert erase(api, endUser=HERS["user"])["testAnswers"] == 1
    assert tables_with(api, MARK) == set()


def test_a_knowledge_base_can_go_once_its_dataset_has(api):
    base = create(api)
    dataset = api.do("datasetCreate", "dataset { id }", name="finds", knowledgeBase=base)["id"]
    assert "the dataset 'finds'" in api.refusal("knowledgeBaseDelete", id=base)["message"]

    api.do("datasetDelete", id=dataset)
    api.do("knowledgeBaseDelete", id=base)
