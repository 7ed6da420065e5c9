from decimal import Decimal

from tests import shop
from tests.scripted.improver import Fix
from tests.scripted.server import Fail, question_of, system_of

VAGUE = "Returns are accepted for a month."
MENDED = Fix(shop.COMMENT, shop.STALE, VAGUE, revised=shop.CURRENT)
PARCEL = {"id": "parcel", "input": "Who gets a parcel?", "contains": "Canada", "split": "train"}


def trials_of(api, agent):
    found = api.node(agent, "Agent", "evalRuns { nodes { sides { name } } }")["evalRuns"]["nodes"]
    return sum(run["sides"] == [{"name": "trial"}] for run in found)


def repeated_a_helper_call(server):
    calls = [str(body) for body in server.requests if shop.is_improver(body)]
    return len(calls) > len(set(calls))


def test_a_change_that_falls_short_is_revised_before_it_is_shown(api, model_server):
    agent = shop.open_shop(api, model_server, cases=[*shop.CASES, PARCEL]).agent
    model_server.script = shop.script(MENDED)
    most = api.node(agent, "Agent", "improveEstimate { atMostUsd }")["improveEstimate"]["atMostUsd"]

    report = shop.improve(api, agent)

    assert [each["replacement"] for each in report["suggestions"]] == [shop.CURRENT]
    assert report["summary"].endswith("fixed 3 of 3 that failed, broke 0 of 1 that passed.")
    assert (report["check"]["comparison"]["verdict"], trials_of(api, agent)) == ("BETTER", 2)
    assert Decimal(report["costUsd"]) < Decimal(most)
    assert not repeated_a_helper_call(model_server)
    vague = [question_of(b) for b in model_server.requests if VAGUE in system_of(b)]
    assert sorted(vague) == sorted(
        case["input"] for case in [*shop.CASES, PARCEL] if case["split"] == "train"
    )


def test_a_revision_that_does_no_better_is_not_taken(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    model_server.script = shop.script(Fix(shop.COMMENT, shop.STALE, VAGUE, "Returns? Ask us."))

    report = shop.improve(api, agent)

    assert [each["replacement"] for each in report["suggestions"]] == [VAGUE]
    assert "fixed 0 of 3" in report["summary"]


def test_a_paused_trial_goes_on_and_buys_no_reply_again(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    replies = shop.script()
    model_server.script = lambda b: Fail(401) if shop.CURRENT in system_of(b) else replies(b)
    paused = shop.improve(api, agent)
    model_server.script = replies

    api.do("requestResume", id=paused["id"])
    api.work()

    report = api.node(paused["id"], "HelperRequest", shop.REPORT)
    assert (paused["status"], paused["suggestions"]) == ("PAUSED", [])
    assert report["check"]["comparison"]["verdict"] == "BETTER"
    assert not repeated_a_helper_call(model_server)


def test_a_change_that_would_be_refused_is_not_tried(api, model_server):
    text = shop.INSTRUCTIONS.replace(shop.STALE, f"{shop.STALE} Ask {{{{desk}}}}.")
    agent = shop.open_shop(api, model_server, instructions=text).agent

    report = shop.improve(api, agent)

    assert [idea["reason"] for idea in report["refused"]] == ["VARIABLE_LOST"]
    assert trials_of(api, agent) == 0
