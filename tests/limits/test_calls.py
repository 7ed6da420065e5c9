import pytest

from tests import shop
from tests.chatting import make_bot
from tests.limits.calls import CALLS, COUNTED, try_count, try_sizes
from tests.limits.capped import capped
from tests.limits.page import stated

HEAVY = ["Runs recorded", "Cases entered", "Conversation"]


def names_the_limit(message, what):
    return str(stated(what)) in message.replace(",", "") and len(message) < 500


@pytest.mark.parametrize(
    "limits",
    [[what for what in CALLS if what not in HEAVY], pytest.param(HEAVY, marks=pytest.mark.faults)],
    ids=["light", "heavy"],
)
def test_a_call_is_taken_at_its_limit_and_past_it_refused_with_nothing_changed(environment, limits):
    past, changed, at = capped(try_sizes, environment, limits, seconds=120, megabytes=2000)

    assert {what: errors for what, errors in at.items() if errors} == {}
    unclear = {
        what: answers
        for what, answers in past.items()
        if not all(errors and names_the_limit(errors[0], what) for errors in answers)
    }
    assert unclear == {}
    assert changed == set()


@pytest.mark.faults
@pytest.mark.parametrize("what", COUNTED)
def test_there_can_be_only_so_many(environment, what):
    said = capped(try_count, environment, what, seconds=120, megabytes=1000)

    # Every agent has one environment from the start.
    taken = stated(what) - (what == "Environments")
    assert said[:taken] == [[]] * taken
    assert names_the_limit(said[taken][0], what)


def test_variables_cannot_multiply_the_instructions(api, model_server):
    bot = make_bot(api, model_server, instructions="{{name}} " * 10_000)
    asked = {"input": "Hi", "variables": {"name": "x" * 1_000_000}}

    run = bot.ask("Hi", variables=asked["variables"])
    refusal = api.refusal("evalRunStart", dataset=bot.dataset(asked), confirmedUsd="999")

    assert run["status"] == "FAILED"
    assert names_the_limit(run["error"], "Text that variables")
    assert names_the_limit(refusal["message"], "Text that variables")
    assert model_server.requests == []


def test_a_refusal_stays_short_whatever_it_is_about(api, model_server):
    agent = shop.open_shop(api, model_server, runs=[], cases=[]).agent

    many = api.refusal("runsRecord", agent=agent, runs=[{"input": ""}] * 500)
    long = api.refusal("agentRun", agent=agent, chat={"input": "Hi", "environment": "x" * 10**6})

    assert "more" in many["message"]
    assert max(len(many["message"]), len(long["message"])) <= 20_000
