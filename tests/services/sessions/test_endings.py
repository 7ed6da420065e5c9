import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from services.sessions import endings
from tests import shop, wizard
from tests.scripted.improver import Fix


@pytest.fixture
def ready(api, model_server):
    session = wizard.begin(api, model_server)
    right = Fix(about=shop.COMMENT, old=shop.STALE, new=shop.CURRENT)
    model_server.script = shop.script(right, Fix(about=shop.COMMENT, old=None, new="Be polite."))
    return session.go_on(2)


def test_an_edit_makes_a_waiting_session_stale_at_once_and_a_chat_does_not(api, model_server):
    session = wizard.begin(api, model_server)
    runs = shop.jsonl([{"input": "New", "output": "Chat", "rating": "down"}])

    api.do("runsImport", agent=session.agent, file={"name": "r.jsonl", "text": runs})
    after_a_chat = session.state()[0]
    shop.write_instructions(api, session.agent, "Other.")

    assert (after_a_chat, session.state()) == ("WAITING", ("STALE", "UNDERSTAND", "AGENT_CHANGED"))


def test_a_change_of_grading_during_a_step_is_noticed_when_it_ends(api, model_server):
    session = wizard.begin(api, model_server)
    dataset, usual = session.read("dataset { id }")["dataset"]["id"], shop.script()
    strict = {"id": dataset, "settings": {"judgeInstructions": "Be strict."}}

    def meddling(body):
        with ThreadPoolExecutor(1) as elsewhere:
            elsewhere.submit(api.do, "datasetSettingsUpdate", **strict).result()
        return usual(body)

    model_server.script = meddling

    assert session.go_on().state() == ("STALE", "CHANGES", "GRADING_CHANGED")
    assert session.changes()


def test_a_queued_step_spends_nothing_once_the_draft_has_changed(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    api.do("sessionContinue", id=session.id, confirmedUsd="5")
    calls = len(model_server.requests)

    shop.write_instructions(api, session.agent, "Other.")
    api.work()

    assert session.state() == ("STALE", "TEST", "AGENT_CHANGED")
    assert len(model_server.requests) == calls


def test_a_waiting_session_closes_when_its_suite_is_gone(api, model_server):
    opened = shop.open_shop(api, model_server, cases=wizard.CASES)
    suite = api.do("suiteCreate", "suite { id }", dataset=opened.dataset, name="smoke")["id"]
    amounts = {"budgetUsd": "5", "confirmedUsd": "5"}
    started = api.do("sessionStart", "session { id }", agent=opened.agent, suite=suite, **amounts)
    api.work()

    api.do("suiteDelete", id=suite)

    session = wizard.Wizard(api, opened.agent, started["id"])
    assert session.state() == ("STALE", "UNDERSTAND", "QUESTIONS_CHANGED")


def test_a_test_that_was_cancelled_on_its_own_page_can_be_retried(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    api.do("sessionContinue", id=session.id, confirmedUsd=session.price())
    test = session.read("currentAttempt { test { id } }")["currentAttempt"]["test"]
    api.do("evalRunCancel", id=test["id"])
    failed = session.state()

    session.do("sessionRetry")

    assert (failed[0], session.state()[0]) == ("FAILED", "READY")


def test_cancelling_stops_the_step_that_was_queued(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    api.do("sessionContinue", id=session.id, confirmedUsd="5")
    calls = len(model_server.requests)

    assert session.as_seen_by(api.as_role("builder")).refusal("sessionCancel") == "FORBIDDEN"
    session.do("sessionCancel")

    assert session.read("currentAttempt { test { status } }")["currentAttempt"]["test"] == {
        "status": "CANCELLED"
    }
    assert len(model_server.requests) == calls


@pytest.mark.parametrize(
    ("first", "status"), [("suggestionAccept", "ACCEPTED"), ("suggestionDismiss", "DISCARDED")]
)
def test_deciding_all_its_suggestions_ends_it(api, ready, first, status):
    one, other = ready.changes()

    api.do(first, id=one)
    halfway = ready.state()[0]
    api.do("suggestionDismiss", id=other)

    assert (halfway, ready.state()[0]) == ("READY", status)


def test_finishing_is_refused_unless_the_draft_would_be_what_was_tested(api, ready):
    one, _ = ready.changes()
    api.do("suggestionEdit", id=one, text="Untested wording.")
    edited = ready.refusal("sessionFinish")
    api.do("suggestionUndo", id=one)
    shop.write_instructions(api, ready.agent, "A new first line.\n" + shop.INSTRUCTIONS)
    moved = ready.read("status finishBlocked { code }")
    shop.write_instructions(api, ready.agent, shop.INSTRUCTIONS)
    api.do("suggestionAccept", id=one)

    assert (edited, moved) == (
        "CONFLICT",
        {"status": "READY", "finishBlocked": {"code": "CONFLICT"}},
    )
    assert ready.do("sessionFinish").state()[0] == "ACCEPTED"


def test_a_kept_draft_that_is_published_unchanged_is_its_version(api, ready):
    ready.do("sessionFinish")
    test = api.node(ready.agent, "Agent", "draftTest { state }")["draftTest"]

    api.do("agentPublish", id=ready.agent)

    assert test == {"state": "TESTED"}
    assert ready.read("status version { number }") == {
        "status": "ACCEPTED",
        "version": {"number": 2},
    }


def test_discarding_dismisses_only_its_own_suggestions(api, ready):
    other = shop.propose(api, ready.agent, "Canada", "Mexico")

    ready.do("sessionDiscard").do("sessionDiscard")

    states = [api.node(each, "Suggestion", "state")["state"] for each in (*ready.changes(), other)]
    assert states == ["DISMISSED", "DISMISSED", "WAITING"]


def test_a_week_without_a_decision_closes_it(api, ready, monkeypatch):
    asyncio.run(endings.look_after(api.store))
    fresh = ready.state()[0]
    monkeypatch.setattr(endings, "IDLE_LIMIT", timedelta(0))

    asyncio.run(endings.look_after(api.store))

    assert (fresh, ready.state()) == ("READY", ("STALE", "RESULT", "EXPIRED"))


def demote(api, who, role):
    api.do("memberUpdate", id=who.caller.member_id, role=role)


def test_lost_rights_stop_it_and_another_goes_on_with_their_own(api, model_server):
    builder = api.as_role("builder")
    session = wizard.start(builder, shop.open_shop(api, model_server, cases=wizard.CASES).agent)
    builder.do("sessionContinue", id=session.id, confirmedUsd="5")
    session = session.as_seen_by(api)

    demote(api, builder, "VIEWER")
    api.work()
    stopped = session.state()

    assert stopped == ("STOPPED", "CHANGES", "RIGHTS_LOST")
    assert not any(map(shop.is_improver, model_server.requests))
    assert session.do("sessionRetry").state() == ("WAITING", "CHANGES", None)


def test_a_result_that_its_requester_may_no_longer_read_is_inconclusive(api, model_server):
    builder = api.as_role("builder")
    agent = shop.open_shop(api, model_server, cases=wizard.CASES).agent
    session = wizard.start(builder, agent).go_on(2).as_seen_by(api)

    demote(api, builder, "VIEWER")
    asyncio.run(endings.look_after(api.store))

    assert session.state() == ("STOPPED", "RESULT", "INCONCLUSIVE")


def test_whoever_ran_the_step_is_told_of_each_halt_once(api, ready):
    ready.do("sessionAttribute", attempt=1, confirmedUsd="5").do("sessionFinish")

    told = api.query("{ notifications { nodes { kind } } }")["notifications"]["nodes"]

    assert [each["kind"] for each in told] == ["ATTRIBUTION_ENDED", *["SESSION_HALTED"] * 3]


def test_finishing_can_add_a_suite_and_a_session_can_start_on_one(api, model_server, ready):
    ready.do("sessionFinish", publish=True, addSuite=True)
    (suite,) = api.node(ready.agent, "Agent", "suites { id onPublish: settings { onPublish } }")[
        "suites"
    ]

    started = api.do(
        "sessionStart",
        "session { canAddSuite suite { id } }",
        agent=ready.agent,
        suite=suite["id"],
        budgetUsd="5",
        confirmedUsd="5",
    )

    assert started == {"canAddSuite": False, "suite": {"id": suite["id"]}}


def test_overturning_grades_recomputes_the_attempt_without_a_model(api, model_server, ready):
    test = ready.read(
        "currentAttempt { test { id results(outcome: CONFIRMED_FIX) { nodes { position } } } }"
    )["currentAttempt"]["test"]
    calls = len(model_server.requests)

    for result in test["results"]["nodes"]:
        of = {"evalRun": test["id"], "position": result["position"], "side": 1}
        api.do("gradeOverturn", of=of, passed=False, note="Still wrong.")

    assert ready.state() == ("STOPPED", "RESULT", "NO_DIFFERENCE")
    assert len(model_server.requests) == calls


def test_whoever_ends_it_by_deciding_on_its_suggestions_is_told_that_it_ended(api, ready):
    for change in ready.changes():
        api.do("suggestionAccept", id=change)

    newest, *_ = api.query("{ notifications { nodes { kind } } }")["notifications"]["nodes"]

    assert newest == {"kind": "SESSION_ENDED"}
