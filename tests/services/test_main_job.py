import json
from decimal import Decimal

from tests import shop
from tests.scripted.server import Say


def test_a_rated_down_answer_leads_to_a_proven_change(api, model_server):
    agent = shop.open_shop(api, model_server).agent

    report = shop.improve(api, agent)

    (suggestion,) = report["suggestions"]
    assert (suggestion["passage"], suggestion["replacement"]) == (shop.STALE, shop.CURRENT)
    (quote,) = suggestion["quotes"]
    assert (quote["text"], quote["label"]) == (shop.COMMENT, "Conversation 1")
    assert quote["run"]["input"] == "Can I send this back?"
    assert [side["name"] for side in report["check"]["sides"]] == ["v1", "v1 + 1 suggestion"]
    assert report["check"]["comparison"] == {
        "verdict": "BETTER",
        "confirmedFixes": 7,
        "confirmedRegressions": 0,
    }
    assert suggestion["state"] == "WAITING"
    assert shop.instructions_of(api, agent) == shop.INSTRUCTIONS


def test_no_held_out_text_reaches_the_improver(api, model_server):
    secret = {"note": "SECRET note", "reference_answer": "SECRET reference", "tags": ["SECRET-tag"]}
    cases = [
        case | secret | {"input": case["input"] + " SECRET"}
        if case["split"] == "held_out"
        else case
        for case in shop.CASES
    ]
    opened = shop.open_shop(api, model_server, cases=cases)
    model_server.script = shop.script(
        agent=lambda body: shop.agent_reply(body) + " SECRET answer" * ("SECRET" in str(body))
    )
    api.do("evalRunStart", dataset=opened.dataset, confirmedUsd="100")
    api.work()

    first, second = shop.improve(api, opened.agent), shop.improve(api, opened.agent)

    sent = [json.dumps(body) for body in model_server.requests if shop.is_improver(body)]
    assert first["check"]["caseCount"] == second["check"]["caseCount"] == 8
    assert any("When must I return a lamp?" in body for body in sent)
    assert any("SECRET answer" in json.dumps(body) for body in model_server.requests)
    assert not any("SECRET" in body or "How long to" in body for body in sent)


def test_the_cost_is_what_the_provider_reported_split_by_purpose(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    replies = model_server.script
    model_server.script = lambda body: Say(replies(body), usage=(70, 30))

    report = shop.improve(api, agent)

    helper_calls = sum(map(shop.is_improver, model_server.requests))
    calls = {"IMPROVEMENT": helper_calls, "EVALS": len(model_server.requests) - helper_calls}
    assert Decimal(report["costUsd"]) == Decimal("0.0001") * len(model_server.requests)
    for line in api.node(agent, "Agent", "spending { purpose usd calls }")["spending"]:
        assert line["calls"] == calls.get(line["purpose"], 0)
        assert Decimal(line["usd"]) == Decimal("0.0001") * line["calls"]
