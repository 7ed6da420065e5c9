import asyncio
from decimal import Decimal

import pytest

from services.app import executor_for
from services.work import execution, outbox
from tests import shop
from tests.scripted.improver import Fix
from tests.scripted.server import Drop, Fail, Hang, Say
from tests.servers import eventually


def failing_once(server, when, failure):
    replies, failed = server.script, []

    def script(body):
        if when(body) and not failed:
            failed.append(body)
            return failure
        return replies(body)

    server.script = script


def after_first_helper_call(server):
    return lambda body: shop.is_improver(body) and sum(map(shop.is_improver, server.requests)) > 1


def test_an_estimate_changes_nothing_and_bounds_the_cost(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    cursor = api.query("{ cursor }")

    estimate = api.node(agent, "Agent", "improveEstimate { likelyUsd atMostUsd }")[
        "improveEstimate"
    ]

    assert (api.query("{ cursor }"), model_server.requests) == (cursor, [])
    cost = Decimal(shop.improve(api, agent)["costUsd"])
    assert 0 < Decimal(estimate["likelyUsd"]) < Decimal(estimate["atMostUsd"])
    assert 0 < cost < Decimal(estimate["atMostUsd"])


def test_a_price_above_the_confirmed_one_is_refused(api, model_server):
    agent = shop.open_shop(api, model_server).agent

    assert api.refusal("agentImprove", id=agent, confirmedUsd="0.0001")["code"] == "PRICE_MOVED"


@pytest.mark.parametrize("cap", ["work", "assistant", "agent", "organisation"])
def test_work_that_does_not_fit_a_cap_is_refused_before_anything_is_stored(api, model_server, cap):
    agent = shop.open_shop(api, model_server).agent
    tiny = "0.0001"
    if cap != "work":
        mutation = "assistantBudgetSet" if cap == "assistant" else "budgetSet"
        api.do(mutation, usd=tiny, **({} if cap == "organisation" else {"agent": agent}))
    budget = {"budgetUsd": tiny} if cap == "work" else {}

    refusal = api.refusal("agentImprove", id=agent, confirmedUsd="5", **budget)

    assert refusal["code"] == "OVER_BUDGET"
    assert cap in refusal["message"]
    assert api.node(agent, "Agent", "requests { totalCount }")["requests"]["totalCount"] == 0


def test_a_model_without_a_known_price_is_refused(api, model_server):
    agent = shop.open_shop(api, model_server, price=None).agent

    assert "input_price" in api.refusal("agentImprove", id=agent, confirmedUsd="5")["message"]


def test_too_few_held_out_questions_say_how_many_are_missing(api, model_server):
    agent = shop.open_shop(api, model_server, cases=shop.CASES[:6]).agent

    refusal = api.refusal("agentImprove", id=agent, confirmedUsd="5")

    assert refusal["code"] == "TOO_FEW_QUESTIONS"
    assert "2 missing" in refusal["message"]


def test_a_bad_key_pauses_it_and_resuming_buys_nothing_again(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    failing_once(model_server, after_first_helper_call(model_server), Fail(401))

    paused = shop.improve(api, agent)
    api.do("requestResume", id=paused["id"])
    api.work()

    assert (paused["status"], paused["stage"]) == ("PAUSED", "READING")
    assert api.node(paused["id"], "HelperRequest", "status stored") == {
        "status": "COMPLETED",
        "stored": 1,
    }
    helper_calls = [str(body) for body in model_server.requests if shop.is_improver(body)]
    assert len(helper_calls) == len(set(helper_calls)) + 1


def test_a_helper_call_of_unknown_outcome_is_charged_and_not_repeated(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    failing_once(model_server, shop.is_improver, Drop())

    report = shop.improve(api, agent, check=False)

    assert report["status"] == "FAILED"
    assert len(model_server.requests) == 1
    spending = api.node(agent, "Agent", "spending { unknownUsd }")["spending"]
    assert sum(Decimal(line["unknownUsd"]) for line in spending) == Decimal(report["costUsd"]) > 0


def test_a_helper_call_that_a_stop_cut_short_is_not_repeated(api, model_server, monkeypatch):
    request = shop.start_improving(api, shop.open_shop(api, model_server).agent, check=False)
    monkeypatch.setattr(execution, "GRACE_SECONDS", 0)
    failing_once(model_server, shop.is_improver, Hang())

    async def work_until_it_asks():
        stop, (job,) = asyncio.Event(), await api.store.read(None, outbox.due)
        working = asyncio.create_task(executor_for(api.store).execute(job, stop))
        await asyncio.to_thread(eventually, lambda: model_server.requests)
        stop.set()
        await working

    asyncio.run(work_until_it_asks())
    api.work()

    assert api.node(request, "HelperRequest", "status") == {"status": "FAILED"}
    assert len(model_server.requests) == 1


def test_one_request_is_unfinished_at_a_time(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    first = shop.start_improving(api, agent)

    assert api.refusal("agentImprove", id=agent, confirmedUsd="5")["code"] == "CONFLICT"
    assert api.do("requestCancel", "request { status }", id=first) == {"status": "CANCELLED"}
    assert shop.improve(api, agent)["status"] == "COMPLETED"


def test_a_reply_that_was_cut_off_gives_a_reason_and_no_suggestion(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    model_server.script = lambda body: Say('{"findings": [{"les', finish_reason="length")

    report = shop.improve(api, agent, check=False)

    assert report["suggestions"] == []
    assert {refused["reason"] for refused in report["refused"]} == {"REPLY_CUT_OFF"}
    assert "Nothing" in report["summary"]


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("Greet the customer.", "VARIABLE_LOST"),
        ("Greet {{name}} at ann.lee@mail.example.", "PERSONAL_DETAILS"),
    ],
)
def test_an_unsafe_edit_is_listed_with_its_reason(api, model_server, new, reason):
    runs = [shop.CONVERSATIONS[0] | {"input": "I am ann.lee@mail.example. Can I send this back?"}]
    agent = shop.open_shop(api, model_server, instructions="Greet {{name}}.\n", runs=runs).agent
    model_server.script = shop.script(Fix(about=shop.COMMENT, old="Greet", new=new))

    report = shop.improve(api, agent, check=False)

    assert (report["proposed"], report["stored"]) == (1, 0)
    assert [refused["reason"] for refused in report["refused"]] == [reason]
    assert "ann.lee" not in str(report)


def test_a_newer_request_replaces_what_waits_and_skips_what_was_dismissed(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    first = shop.improve(api, agent, check=False)["suggestions"][0]["id"]
    second = shop.improve(api, agent, check=False)["suggestions"][0]["id"]
    api.do("suggestionDismiss", id=second)

    third = shop.improve(api, agent, check=False)

    assert api.node(first, "Suggestion", "state") == {"state": "REPLACED"}
    assert [refused["reason"] for refused in third["refused"]] == ["DISMISSED_BEFORE"]
    assert third["suggestions"] == []


def test_a_request_that_outlasts_an_edit_and_a_publish_still_shows_its_result(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    request = shop.start_improving(api, agent, check=False)
    shop.write_instructions(api, agent, "Be brief.\n" + shop.INSTRUCTIONS)
    api.do("agentPublish", id=agent)
    api.work()

    (suggestion,) = api.node(request, "HelperRequest", "suggestions { id }")["suggestions"]
    api.do("suggestionAccept", id=suggestion["id"])

    expected = "Be brief.\n" + shop.INSTRUCTIONS.replace(shop.STALE, shop.CURRENT)
    assert shop.instructions_of(api, agent) == expected
