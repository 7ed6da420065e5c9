"""What was paid for and proven outlasts a failure, a second thought and a change of hands."""

import pytest

from tests import shop, wizard
from tests.scripted.improver import Fix
from tests.scripted.server import Fail

RIGHT = Fix(about=shop.COMMENT, old=shop.STALE, new=shop.CURRENT)
USELESS = Fix(about=shop.COMMENT, old=None, new="Be polite.")
STEPS = "First ask for the order number, then check the date, then print the label. " * 2


def refusing(body):
    return Fail(401)


def with_a_skill(api, server, answers, fix=RIGHT):
    """A session at its result, whose improver also finds a procedure in so many answers."""
    runs = [{"input": f"Refund {n}?", "output": STEPS, "rating": "up"} for n in range(3)]
    session = wizard.begin(api, server, runs=shop.CONVERSATIONS[:1] + runs)
    skill = {"name": "refunds", "description": "For refunds.", "body": STEPS}
    server.script = shop.script(fix, skills=[skill | {"quotes": [2, 4, 6][:answers]}])
    while session.state()[0] == "WAITING":
        session.go_on()
    return session, session.changes()[-1]


@pytest.mark.parametrize(("steps", "fails"), [(1, False), (1, True), (2, True)])
def test_a_proven_attempt_can_be_taken_from_a_halt_of_the_next(api, model_server, steps, fails):
    session = wizard.begin(api, model_server).go_on(2).go_on(steps - 1)
    model_server.script = refusing if fails else shop.script(USELESS)
    midway = session.go_on().state()[0]

    session.do("sessionAttemptSelect", attempt=1)

    assert (midway, session.state()) == (
        "FAILED" if fails else "WAITING",
        ("READY", "RESULT", None),
    )
    assert session.refusal("sessionAttemptSelect", attempt=2) == "CONFLICT"
    session.do("sessionFinish")
    assert shop.CURRENT in shop.instructions_of(api, session.agent)


def test_trying_again_after_giving_an_attempt_up_makes_the_next(api, model_server):
    session = wizard.begin(api, model_server).go_on(3).do("sessionAttemptSelect", attempt=1)

    attempts = session.go_on().read("attempts { number summary }")["attempts"]

    assert attempts[1:] == [
        {"number": 2, "summary": "Attempt 2 tested no change."},
        {"number": 3, "summary": None},
    ]


@pytest.mark.parametrize(("status", "runs"), [(401, 5), (400, 7)])
def test_an_attribution_that_failed_says_so_and_can_go_on(api, model_server, status, runs):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(RIGHT, USELESS)
    session.go_on(2)
    model_server.script = lambda body: Fail(status)
    session.do("sessionAttribute", attempt=1, confirmedUsd="5")
    model_server.script = shop.script()

    session.do("sessionAttribute", attempt=1, confirmedUsd="5")

    found = session.read("currentAttempt { changes { alone { comparison { verdict } } } }")
    verdicts = [c["alone"]["comparison"]["verdict"] for c in found["currentAttempt"]["changes"]]
    assert verdicts == ["BETTER", "NO_DIFFERENCE"]
    assert (
        api.node(session.agent, "Agent", "evalRuns { totalCount }")["evalRuns"]["totalCount"]
        == runs
    )
    done, failed, *_ = api.query("{ notifications { nodes { title } } }")["notifications"]["nodes"]
    assert ("Not all" in failed["title"], "Not all" in done["title"]) == (True, False)


def test_undo_returns_to_the_wording_that_was_tested(api, model_server):
    session = wizard.begin(api, model_server)
    model_server.script = shop.script(RIGHT, USELESS)
    change = session.go_on().changes()[0]
    session.do("sessionChangeReword", change=change, text="Returns: 30 days.").go_on()

    api.do("suggestionEdit", id=change, text="Untested.")
    api.do("suggestionUndo", id=change)

    session.do("sessionFinish")
    assert "Returns: 30 days." in shop.instructions_of(api, session.agent)


def test_a_skill_that_was_edited_after_its_test_blocks_finishing(api, model_server):
    session, skill = with_a_skill(api, model_server, answers=3)
    before = session.read("finishBlocked { code }")

    api.do("suggestionEdit", id=skill, text="Untested steps.")

    assert (before["finishBlocked"], session.refusal("sessionFinish")) == (None, "CONFLICT")
    assert session.state()[0] == "READY"


@pytest.mark.parametrize("fix", [RIGHT, Fix(about="no such words", old=None, new="x")])
def test_an_idea_for_a_skill_waits_whatever_the_result(api, model_server, fix):
    _, idea = with_a_skill(api, model_server, answers=2, fix=fix)

    api.do("suggestionCreateSkill", id=idea, name="mine", description="Mine.", body="My steps.")

    assert api.query("{ skills { nodes { name } } }")["skills"]["nodes"] == [{"name": "mine"}]


def test_a_test_that_another_takes_over_counts_as_theirs(api, model_server):
    builder = api.as_role("builder")
    agent = shop.open_shop(api, model_server, cases=wizard.CASES).agent
    session = wizard.start(builder, agent).go_on().as_seen_by(api)
    builder.do("sessionContinue", id=session.id, confirmedUsd="5")
    api.do("memberUpdate", id=builder.caller.member_id, role="VIEWER")
    api.work()

    stopped = session.state()

    assert stopped == ("STOPPED", "TEST", "RIGHTS_LOST")
    assert session.do("sessionRetry").state() == ("READY", "RESULT", None)
    assert (
        session.read("currentAttempt { firstTest { id } }")["currentAttempt"]["firstTest"] is None
    )


def test_a_step_whose_model_was_changed_says_that_it_cannot_go_on(redraft, api, model_server):
    session = wizard.begin(api, model_server).go_on()
    model_server.script = refusing
    session.go_on()
    model_server.script = shop.script()
    profile = {"provider": "openai", "model": "another", "baseUrl": model_server.url}
    api.do(
        "modelProfileSave",
        name="main",
        profile=profile | {"inputPrice": "1", "outputPrice": "1", "contextTokens": 100_000},
    )

    found = session.read("retryEstimate { atMostUsd } retryBlocked { message }")

    assert found["retryEstimate"] is None
    assert "start a new one" in found["retryBlocked"]["message"]
    assert session.refusal("sessionRetry") == "CONFLICT"
    assert redraft.json("improve", "shop", "--yes")["session"]["status"] == "ready"
