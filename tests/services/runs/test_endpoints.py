import json

import pytest
from standardwebhooks import Webhook

from tests.scripted.server import Fail, Hang, Raw

SECRET = "a-made-up-signing-secret"
CASE = {"input": "Hi", "contains": "Hello"}


@pytest.fixture
def app(api, bot, model_server):
    """An agent whose endpoint is the scripted server."""

    def make(**settings):
        endpoint = {"url": model_server.url, "secret": SECRET, "honoursIsolation": True}
        api.do("endpointSave", name="app", endpoint=endpoint | settings)
        return bot(endpoint="app", tools=[{"name": "pay"}])

    return make


def test_an_eval_sends_the_signed_case_with_the_spec_under_test(api, app, model_server):
    model_server.script = lambda body: Raw({"output": "Hello", "cost_usd": "7.50"})
    agent = app()
    api.do("budgetSet", usd="1", agent=agent.id)
    agent.evaluate(CASE)
    (request,), (headers,) = model_server.requests, model_server.headers
    assert Webhook(SECRET.encode()).verify(json.dumps(request), dict(headers)) == request
    assert (request["eval"], request["input"], request["recording"]) == (True, "Hi", [])
    assert request["spec"]["instructions"] == "You are bot."
    assert [(run["output"], run["costUsd"]) for run in agent.eval_answers()] == [("Hello", "7.50")]
    spending = api.query("{ spending { purpose usd } }")["spending"]
    assert {"purpose": "EVALS", "usd": "7.50"} in spending


def test_evals_are_refused_until_isolation_is_declared_and_chats_are_not(api, app, model_server):
    agent = app(honoursIsolation=False)
    error = api.refusal("evalRunStart", dataset=agent.dataset(CASE), confirmedUsd="1")
    assert "honours_isolation" in error["message"]
    assert model_server.requests == []
    model_server.script = lambda body: Raw({"output": f"eval: {body['eval']}"})
    assert agent.ask()["output"] == "eval: False"


@pytest.mark.parametrize(
    ("reply", "requests", "statuses"),
    [
        (Fail(500), 1, ["FAILED"]),
        (Raw({"error": "Step limit"}), 1, ["FAILED"]),
        (Fail(503), 4, []),
        (Raw("<html>"), 1, []),
        (Raw({}), 1, []),
        (Hang(), 1, []),
    ],
)
def test_only_the_apps_own_failure_counts_against_it(app, model_server, reply, requests, statuses):
    model_server.script = lambda body: reply
    agent = app(timeout=0.5 if isinstance(reply, Hang) else 30)
    agent.evaluate(CASE)
    assert [run["status"] for run in agent.eval_answers()] == statuses
    assert len(model_server.requests) == requests


@pytest.mark.parametrize(
    "reply",
    [Fail(401), Raw({"output": "", "tool_calls": [{"name": "pay", "outcome": "executed"}]})],
)
def test_a_refused_signature_or_a_broken_isolation_stops_the_eval(api, app, model_server, reply):
    model_server.script = lambda body: reply
    assert api.node(app().evaluate(CASE), "EvalRun", "status")["status"] == "PAUSED"


def test_recorded_cost_is_shown_once_and_counts_against_no_budget(api, bot):
    agent = bot()
    api.do("budgetSet", usd="1", agent=agent.id)
    runs = [
        {"id": "r1", "traceId": "t1", "input": "Q", "output": "A", "costUsd": "9", "user": None}
    ]
    for added in (1, 0):
        assert (
            api.do("runsRecord", "recorded { added }", agent=agent.id, runs=runs)["added"] == added
        )
    spending = api.query("{ spending { purpose usd } }")["spending"]
    assert {"purpose": "PRODUCTION", "usd": "9.00"} in spending
    assert agent.ask()["status"] == "COMPLETED"
    rated = api.do("runRate", "run { externalId }", agent=agent.id, run="t1", thumb="DOWN")
    assert rated == {"externalId": "r1"}


def test_a_bad_run_is_named_and_none_is_recorded(api, bot):
    agent = bot()
    runs = [{"input": "Q"}, {"input": "Q", "costUsd": "-1"}]
    assert api.refusal("runsRecord", agent=agent.id, runs=runs)["field"] == ["runs", "1", "costUsd"]
    assert api.node(agent.id, "Agent", "runs { totalCount }")["runs"]["totalCount"] == 0
