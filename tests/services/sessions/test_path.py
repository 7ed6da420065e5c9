import json
from decimal import Decimal

import pytest

from tests import shop, wizard
from tests.scripted.improver import Fix
from tests.scripted.server import Fail

FIXED = shop.INSTRUCTIONS.replace(shop.STALE, shop.CURRENT)
USELESS = Fix(about=shop.COMMENT, old=None, new="Be polite.")
RIGHT = Fix(about=shop.COMMENT, old=shop.STALE, new=shop.CURRENT)


def waiting(api, agent):
    found = api.node(agent, "Agent", "suggestions(shelf: WAITING) { nodes { replacement } }")
    return [each["replacement"].strip() for each in found["suggestions"]["nodes"]]


def test_a_session_halts_twice_and_finishing_publishes_what_was_tested(api, model_server):
    session = wizard.begin(api, model_server)
    states = [session.state(), session.go_on().state()]
    before_the_test = waiting(api, session.agent)
    states.append(session.go_on().state())

    session.do("sessionFinish", publish=True)

    assert states == [
        ("WAITING", "UNDERSTAND", None),
        ("WAITING", "CHANGES", None),
        ("READY", "RESULT", None),
    ]
    assert before_the_test == []
    ended = session.read("status step decidedBy { name } version { number spec { instructions } }")
    assert ended == {
        "status": "PUBLISHED",
        "step": "ACCEPT",
        "decidedBy": {"name": "Owner"},
        "version": {"number": 2, "spec": {"instructions": FIXED}},
    }
    money = session.read("spentUsd charges { expense usd }")
    assert [charge["expense"] for charge in money["charges"]] == ["UNDERSTAND", "CHANGES", "TEST"]
    spending = api.node(session.agent, "Agent", "spending { usd }")["spending"]
    assert Decimal(money["spentUsd"]) == sum(Decimal(line["usd"]) for line in spending) > 0


def test_an_agent_has_one_open_session_and_a_finished_one_is_read_only(api, model_server):
    session = wizard.begin(api, model_server)

    second = api.refusal("sessionStart", agent=session.agent, budgetUsd="5", confirmedUsd="5")
    session.do("sessionCancel").do("sessionCancel")

    assert second["code"] == "CONFLICT"
    assert session.refusal("sessionContinue", confirmedUsd="5") == "CONFLICT"
    assert {
        session.refusal(name) for name in ("sessionDiscard", "sessionFinish", "sessionRetry")
    } == {"CONFLICT"}
    assert wizard.start(api, session.agent).state()[0] == "WAITING"
    assert (
        api.node(session.agent, "Agent", "sessions { totalCount }")["sessions"]["totalCount"] == 2
    )


def test_too_few_questions_stop_it_for_free_until_more_are_added(api, model_server):
    opened = shop.open_shop(api, model_server, cases=wizard.CASES[:6])
    estimate = api.node(opened.agent, "Agent", "sessionEstimate { heldOut }")["sessionEstimate"]
    session = wizard.start(api, opened.agent)

    stopped = session.read("status reason tryAgainBlocked { reason missing }")
    api.do(
        "datasetImport",
        id=opened.dataset,
        file={"name": "c.jsonl", "text": shop.jsonl(wizard.CASES)},
    )

    assert estimate == {"heldOut": 3}
    assert stopped == {
        "status": "STOPPED",
        "reason": "NO_DATA",
        "tryAgainBlocked": {"reason": "MISSING_HOLDOUT", "missing": 2},
    }
    assert session.state() == ("STALE", "RESULT", "QUESTIONS_CHANGED")
    assert model_server.requests == []


def test_a_step_needs_its_price_confirmed_and_room_in_the_budget(api, model_server):
    session = wizard.begin(api, model_server)
    spent, calls = session.read("spentUsd")["spentUsd"], len(model_server.requests)

    assert session.refusal("sessionContinue", confirmedUsd="0.000001") == "PRICE_MOVED"
    assert session.refusal("sessionContinue", confirmedUsd="5", budgetUsd=spent) == "OVER_BUDGET"
    assert (session.state()[0], len(model_server.requests)) == ("WAITING", calls)
    assert session.go_on(budgetUsd="7").read("step budgetUsd") == {
        "step": "CHANGES",
        "budgetUsd": "7.00",
    }


def test_only_selected_changes_are_tested_in_the_persons_wording(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(RIGHT, USELESS)
    right = next(
        c for c in session.go_on().changes() if api.node(c, "Suggestion", "passage")["passage"]
    )
    calls = len(model_server.requests)

    assert session.refusal("sessionChangesSelect", changes=[]) == "INVALID"
    session.do("sessionChangesSelect", changes=[right])
    session.do("sessionChangeReword", change=right, text="Returns take nonsense.")
    session.do("sessionChangeReword", change=right, text=None)
    assert api.node(right, "Suggestion", "reworded") == {"reworded": False}
    session.do("sessionChangeReword", change=right, text="Returns: 30 days.")
    assert len(model_server.requests) == calls
    session.go_on().do("sessionFinish")

    assert shop.instructions_of(api, session.agent) == FIXED.replace(
        shop.CURRENT, "Returns: 30 days."
    )
    assert "Be polite." not in json.dumps(model_server.requests[calls:])


def test_no_request_to_the_improver_holds_a_question_held_out_in_its_attempt(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(Fix(about="return item", old=None, new="Be polite."))
    splits = []

    for note in ("First.", "Mind the dates.", "Third."):
        begun = len(model_server.requests)
        session.go_on(note=note).go_on()
        results = session.read("currentAttempt { test { results { nodes { case { input } } } } }")
        held_out = {
            r["case"]["input"] for r in results["currentAttempt"]["test"]["results"]["nodes"]
        }
        read = json.dumps(
            [body for body in model_server.requests[begun:] if shop.is_improver(body)]
        )
        assert note in read
        assert "return item" in read
        assert not any(question in read for question in held_out)
        splits.append(frozenset(held_out))

    assert "Attempt 2: no difference" in read
    assert [len(split) for split in set(splits)] == [12, 12, 12]
    assert session.read("moreWillHardlyHelp tryAgainBlocked { reason }") == {
        "moreWillHardlyHelp": True,
        "tryAgainBlocked": {"reason": "ATTEMPTS_USED"},
    }


def test_an_earlier_attempt_can_be_selected_and_says_what_it_costs(api, model_server):
    session = wizard.begin(api, model_server).go_on(2)
    model_server.script = shop.script(USELESS)
    stopped = session.go_on(2).state()
    none_wait = waiting(api, session.agent)

    session.do("sessionAttemptSelect", attempt=2)
    second = waiting(api, session.agent)
    session.do("sessionAttemptSelect", attempt=1)

    assert (stopped, none_wait) == (("STOPPED", "RESULT", "NO_DIFFERENCE"), [])
    assert (second, waiting(api, session.agent)) == (["Be polite."], [shop.CURRENT])
    first, other = session.read("attempts { isBest cautions }")["attempts"]
    assert first["isBest"] and "flatters" in first["cautions"][0]
    assert other == {"isBest": False, "cautions": ["It brings no measured gain."]}


def test_attribution_tests_each_change_alone_and_leaves_the_verdict(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(RIGHT, USELESS)
    price = session.go_on(2).read("currentAttempt { attributionEstimate { atMostUsd } }")

    assert session.refusal("sessionAttribute", attempt=1, confirmedUsd="0") == "PRICE_MOVED"
    session.do(
        "sessionAttribute",
        attempt=1,
        confirmedUsd=price["currentAttempt"]["attributionEstimate"]["atMostUsd"],
    )

    attempt = session.read(
        "currentAttempt { verdict changes { alone { comparison { verdict } } } }"
    )["currentAttempt"]
    assert attempt["verdict"] == "BETTER"
    assert [c["alone"]["comparison"]["verdict"] for c in attempt["changes"]] == [
        "BETTER",
        "NO_DIFFERENCE",
    ]
    assert session.refusal("sessionAttribute", attempt=1, confirmedUsd="5") == "CONFLICT"


def test_an_inconclusive_test_is_repeated_once(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    model_server.script = lambda body: Fail(400)

    found = session.go_on().read(
        "reason moreWillHardlyHelp currentAttempt { firstTest { id } test { id } }"
    )

    assert (found["reason"], found["moreWillHardlyHelp"]) == ("INCONCLUSIVE", True)
    assert found["currentAttempt"]["firstTest"] not in (None, found["currentAttempt"]["test"])
    assert (
        api.node(session.agent, "Agent", "evalRuns { totalCount }")["evalRuns"]["totalCount"] == 4
    )


def test_a_failed_step_is_retried_in_the_same_attempt_by_one_child(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = lambda body: Fail(401)
    failed = session.go_on().state()
    model_server.script = shop.script()

    api.do("sessionRetry", id=session.id)
    session.do("sessionRetry")

    assert failed == ("FAILED", "CHANGES", "STEP_FAILED")
    assert session.read("status attempts { number }") == {
        "status": "WAITING",
        "attempts": [{"number": 1}],
    }
    assert (
        api.node(session.agent, "Agent", "requests { totalCount }")["requests"]["totalCount"] == 1
    )


def test_an_improver_with_nothing_to_change_stops_the_attempt(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(Fix(about="no such words", old=None, new="x"))

    assert session.go_on().state() == ("STOPPED", "RESULT", "NO_CHANGE")


def test_with_nothing_at_fault_the_next_step_is_blocked_beforehand(api, model_server):
    session = wizard.begin(api, model_server, runs=[], instructions=FIXED)

    assert session.read("nextStepEstimate { atMostUsd } nextStepBlocked { reason }") == {
        "nextStepEstimate": None,
        "nextStepBlocked": {"reason": "NOTHING_TO_LEARN"},
    }
    assert session.refusal("sessionContinue", confirmedUsd="5") == "CONFLICT"


@pytest.mark.parametrize("steady", [True, False])
def test_the_result_lists_questions_whose_tries_disagreed(api, model_server, steady):
    session = wizard.begin(api, model_server).go_on()
    seen = set()

    def flaky(body):
        again, _ = json.dumps(body) in seen, seen.add(json.dumps(body))
        return "Who knows." if again and not steady else shop.agent_reply(body)

    model_server.script = flaky
    noise = session.go_on().read("noise { advice questions { grades { side statuses } } }")["noise"]

    assert bool(noise["advice"]) == bool(noise["questions"]) == (not steady)


def test_who_may_only_read_a_session_can_read_all_of_it(api, model_server):
    session = wizard.begin(api, model_server)
    reader = session.as_seen_by(api.as_role("operator"))
    asked = "nextStepBlocked { reason } tryAgainBlocked { reason } nextStepEstimate { atMostUsd }"

    at_first_halt = reader.read(asked)
    session.go_on(2)

    assert set(at_first_halt.values()) == set(reader.read(asked).values()) == {None}


def test_an_estimate_explains_a_most_that_is_above_the_budget(api, model_server):
    agent = shop.open_shop(api, model_server, cases=wizard.CASES).agent

    def estimate(budget):
        asked = f'sessionEstimate(budgetUsd: "{budget}") {{ likelyUsd budgetNote }}'
        return api.node(agent, "Agent", asked)["sessionEstimate"]

    ample = estimate(5)

    assert ample["budgetNote"] is None
    assert "may finish" in estimate(ample["likelyUsd"])["budgetNote"]
    assert "only if that is raised" in estimate(0)["budgetNote"]
    next_step = wizard.start(api, agent).read('nextStepEstimate(budgetUsd: "0") { budgetNote }')
    assert "only if that is raised" in next_step["nextStepEstimate"]["budgetNote"]


def test_todays_agent_answers_anew_in_each_attempt_so_that_its_moving_shows(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(USELESS)
    session.go_on(2)
    model_server.script = shop.script(USELESS, agent=lambda _: "30 days, and to Canada.")

    noise = session.go_on(2).read("noise { comparedAttempts questions { case { id } } }")["noise"]

    assert noise["comparedAttempts"]
    assert noise["questions"]


def test_once_changes_were_accepted_a_session_draws_its_own_questions(api, model_server):
    def tested_on(session):
        asked = "currentAttempt { test { results { nodes { case { key split } } } } }"
        results = session.go_on(2).read(asked)["currentAttempt"]["test"]["results"]["nodes"]
        return {result["case"]["key"]: result["case"]["split"] for result in results}

    session = wizard.begin(api, model_server)
    first = tested_on(session)
    session.do("sessionFinish")
    shop.write_instructions(api, session.agent, shop.INSTRUCTIONS)

    second = tested_on(wizard.start(api, session.agent))

    assert (len(first), set(first.values())) == (12, {"HELD_OUT"})
    assert (len(second), set(second.values())) == (12, {"HELD_OUT", "TRAIN"})
