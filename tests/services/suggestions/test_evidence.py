import json
from datetime import UTC, datetime, timedelta

import pytest

from tests import shop
from tests.scripted.improver import Fix

ESTIMATE = "answersRead answersAvailable trainingQuestions likelyUsd atMostUsd"


def read_by_improver(server):
    return json.dumps([body for body in server.requests if shop.is_improver(body)])


def test_only_recent_rated_or_failed_runs_are_read(api, model_server):
    old = (datetime.now(UTC) - timedelta(days=31)).isoformat()
    runs = [
        *shop.CONVERSATIONS,
        {"input": "Asked long ago", "output": "x", "rating": "down", "created_at": old},
        {"input": "It crashed on this", "status": "failed"},
        {"input": "The user left", "status": "cancelled"},
    ]
    agent = shop.open_shop(api, model_server, runs=runs).agent

    report = shop.improve(api, agent, check=False)

    read = read_by_improver(model_server)
    assert (report["answersRead"], report["answersAvailable"]) == (3, 3)
    assert all(text in read for text in (shop.COMMENT, "It crashed on this", "deliver abroad"))
    assert not any(text in read for text in ("long ago", "user left", "Nobody rated"))


def test_a_later_rating_by_the_apps_id_makes_a_run_evidence(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    api.do("runRate", agent=agent, run="c3", thumb="DOWN", comment="Rude.")

    shop.improve(api, agent, check=False)

    assert "Rude." in read_by_improver(model_server)


def test_credentials_reach_no_helper_and_no_case(api, model_server):
    key = "sk-proj-" + "a1B2c3D4" * 5
    runs = [shop.CONVERSATIONS[0] | {"input": f"My key is {key}, can I send this back?"}]
    cases = [*shop.CASES, {"input": f"Is {key} valid?", "contains": "no", "split": "train"}]
    opened = shop.open_shop(api, model_server, runs=runs, cases=cases)

    report = shop.improve(api, opened.agent)

    assert report["stored"] == 1
    assert key not in json.dumps(model_server.requests)
    assert key not in api.do("datasetExport", "content", id=opened.dataset, format="CSV")


def test_failed_training_answers_are_enough_to_learn_from(api, model_server):
    agent = shop.open_shop(api, model_server, runs=[]).agent
    model_server.script = shop.script(Fix(about="return a lamp", old=shop.STALE, new=shop.CURRENT))

    report = shop.improve(api, agent)

    assert report["suggestions"][0]["quotes"][0]["label"].startswith("Test question")
    assert report["check"]["comparison"]["verdict"] == "BETTER"


def test_training_answers_are_bought_once(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.improve(api, agent)

    again = api.node(agent, "Agent", f"improveEstimate {{ {ESTIMATE} }}")["improveEstimate"]

    assert (again["trainingQuestions"], again["answersRead"]) == (0, 5)


def test_with_nothing_wrong_there_is_nothing_to_start(api, model_server):
    agent = shop.open_shop(api, model_server, runs=shop.CONVERSATIONS[1:]).agent

    refusal = api.refusal("agentImprove", id=agent, confirmedUsd="5", check=False)

    assert "nothing to learn" in refusal["message"]
    assert model_server.requests == []


def test_a_small_budget_reads_a_sample_with_the_serving_version_first(api, model_server):
    def rated_down(number, version):
        text = f"v{version} question {number} " + "and more words " * 100
        return {"input": text, "output": "No.", "rating": "down", "version": version}

    runs = [rated_down(n, 1) for n in range(5)] + [rated_down(n, 7) for n in range(60)]
    agent = shop.open_shop(api, model_server, runs=runs).agent
    selection = f'improveEstimate(check: false, budgetUsd: "0.04") {{ {ESTIMATE} }}'
    estimate = api.node(agent, "Agent", selection)["improveEstimate"]

    api.do("agentImprove", id=agent, check=False, budgetUsd="0.04", confirmedUsd="0.04")
    api.work()

    assert 5 <= estimate["answersRead"] < estimate["answersAvailable"] == 65
    assert estimate["atMostUsd"] == "0.04"
    assert all(f"v1 question {n} " in read_by_improver(model_server) for n in range(5))


def test_the_serving_version_is_the_one_in_production_and_not_the_newest(api, model_server):
    runs = [
        {"input": f"Asked of v{version}", "output": "No.", "rating": "down", "version": version}
        for version in (1, 2)
    ]
    agent = shop.open_shop(api, model_server, runs=runs).agent
    shop.write_instructions(api, agent, "Be brief.")
    api.do("agentPublish", id=agent)
    (production,) = api.node(agent, "Agent", "environments { id }")["environments"]
    api.do("environmentRollback", id=production["id"])

    shop.improve(api, agent, check=False)

    read = read_by_improver(model_server)
    assert read.index("Asked of v1") < read.index("Asked of v2")


@pytest.mark.parametrize("held_out", [False, True])
def test_a_dismissed_change_is_hidden_once_its_conversation_is_held_out(
    api, model_server, held_out
):
    runs = [*shop.CONVERSATIONS, {"input": "Are you open?", "output": "No.", "rating": "down"}]
    opened = shop.open_shop(api, model_server, runs=runs)
    question, wording = shop.CONVERSATIONS[0]["input"], "If asked about sending back, say yes."
    model_server.script = shop.script(Fix(about=shop.COMMENT, old=None, new=wording))
    (suggestion,) = shop.improve(api, opened.agent, check=False)["suggestions"]
    api.do("suggestionDismiss", id=suggestion["id"])
    case = {"input": question, "contains": "30", "split": "held_out" if held_out else "train"}
    api.do("datasetImport", id=opened.dataset, file={"name": "c.jsonl", "text": shop.jsonl([case])})
    model_server.reset()
    model_server.script = shop.script(Fix(about="Are you open?", old=None, new="We are open."))

    shop.improve(api, opened.agent, check=False)

    assert (wording in read_by_improver(model_server)) is not held_out


@pytest.mark.parametrize("mutation", ["agentImprove", "agentReview"])
def test_a_credential_in_the_agent_itself_reaches_no_helper(api, model_server, mutation):
    key = "sk-proj-" + "a1B2c3D4" * 5
    block = f"-----BEGIN PRIVATE KEY-----\n{'MIIEvQIBADANBgkq' * 4}\n-----END PRIVATE KEY-----"
    agent = shop.open_shop(api, model_server).agent
    spec = {
        "description": f"Uses {key}.",
        "instructions": f"{shop.INSTRUCTIONS}Sign with {key} or\n{block}\n",
        "tools": [{"name": "find", "description": f"Pass {key} along."}],
    }
    api.do("agentDraftUpdate", id=agent, revision=1, spec=spec)
    options = {"check": False} if mutation == "agentImprove" else {}

    api.do(mutation, id=agent, confirmedUsd="5", **options)
    api.work()

    read = read_by_improver(model_server)
    assert "Sign with" in read
    assert key not in read
    assert "MIIEvQ" not in read
