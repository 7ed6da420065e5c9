from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from models.columns import now
from models.suites import Suite
from tests import shop
from tests.releases import BAD, CASES, GOOD, keep_up, open_releases, titles
from tests.scripted.server import Fail


def come_due(api, suite):
    with api.store.writing(api.caller) as tx:
        tx.db.get_one(Suite, suite).due_at = now() - timedelta(days=3)


def bind_shipping(releases):
    """A version that knows where parcels go from a context file alone."""
    api = releases.api
    file = api.do("contextFileCreate", "contextFile { id }", name="faq", body="We ship to Canada.")
    spec = {"instructions": shop.CURRENT, "contextFiles": ["faq"]}
    api.do("agentDraftUpdate", id=releases.agent, revision=1, spec=spec)
    api.do("agentPublish", id=releases.agent)
    return file["id"]


def test_a_suite_on_publish_compares_with_the_version_that_was_replaced(api, releases):
    suite = releases.suite(onPublish=True)
    releases.publish(BAD)
    api.work()

    (run,) = releases.runs(suite)
    assert (run["trigger"], run["baselineVersion"], run["outcome"]) == ("PUBLISH", 1, "FAILS")
    assert releases.state() == (2, None)
    assert releases.run(suite)["outcome"] == "FAILS"


def test_a_run_by_hand_needs_its_estimate_confirmed(api, releases, model_server):
    suite = releases.suite()
    estimate = api.node(suite, "Suite", "estimate { cases atMostUsd }")["estimate"]

    assert api.refusal("suiteRun", id=suite, confirmedUsd="0")["code"] == "PRICE_MOVED"
    assert (estimate["cases"], releases.runs(suite), model_server.requests) == (3, [], [])
    api.do("suiteRun", id=suite, confirmedUsd=estimate["atMostUsd"])
    api.work()
    assert releases.runs(suite)[0]["outcome"] == "PASSES"


def test_a_run_by_hand_replaces_one_that_is_queued(releases):
    suite = releases.suite(guards=True)
    releases.publish(GOOD + "Be kind.")

    releases.run(suite)

    assert [run["trigger"] for run in releases.runs(suite)] == ["BY_HAND"]
    assert releases.state() == (2, None)


def test_a_schedule_fires_once_however_many_workers_look(api, releases):
    suite = releases.suite(schedule="30 6 * * *", timeZone="Asia/Tokyo")
    keep_up(api)
    assert releases.runs(suite) == []
    come_due(api, suite)

    keep_up(api, workers=4)
    api.work()
    keep_up(api)

    assert [(r["trigger"], r["outcome"]) for r in releases.runs(suite)] == [("SCHEDULE", "PASSES")]
    due = datetime.fromisoformat(api.node(suite, "Suite", "dueAt")["dueAt"])
    assert due > now()
    assert f"{due.astimezone(ZoneInfo('Asia/Tokyo')):%H:%M}" == "06:30"


def test_a_schedule_notices_that_the_model_changed_and_is_quiet_until_then(
    api, releases, model_server
):
    suite = releases.suite(schedule="0 * * * *")
    for script in (shop.agent_reply, shop.agent_reply, lambda _: "We ship to Canada."):
        model_server.script = script
        come_due(api, suite)
        keep_up(api)
        api.work()

    assert releases.runs(suite)[0]["reasons"] == ["2 confirmed regressions, with 0 allowed."]
    assert titles(api) == [
        "The suite 'gate' failed on shop v1.",
        "The suite 'gate' passed on shop v1.",
    ]


def test_a_burst_of_changes_to_a_bound_file_makes_one_run(api, releases):
    file = bind_shipping(releases)
    watching, guard = releases.suite("watch", onChange=True), releases.suite(guards=True)
    releases.run(watching)
    selection = "environments { name } queued { name } laterGuards { name }"
    affected = api.query(f"query($id: ID!) {{ affectedBy(id: $id) {{ {selection} }} }}", id=file)

    api.do("contextFileUpdate", id=file, version=1, body="We ship to Peru.")
    api.do("contextFileUpdate", id=file, version=2, body="We ship to Chile.")
    api.work()

    names = [[each["name"] for each in found] for found in affected["affectedBy"].values()]
    assert names == [["production"], ["watch"], ["gate"]]
    history = [(run["trigger"], run["outcome"]) for run in releases.runs(watching)]
    assert history == [("CHANGE", "FAILS"), ("BY_HAND", "PASSES")]
    assert releases.runs(guard) == []


def test_a_change_during_a_run_is_tested_after_it(api, releases):
    file = bind_shipping(releases)
    suite = releases.suite(onChange=True)
    api.do("suiteRun", id=suite, confirmedUsd="10")

    api.do("contextFileUpdate", id=file, version=1, body="We ship to Canada, quickly.")
    api.work()

    history = [(run["trigger"], run["outcome"]) for run in releases.runs(suite)]
    assert history == [("CHANGE", "PASSES"), ("BY_HAND", "INCONCLUSIVE")]


def test_a_run_that_does_not_fit_the_budget_is_inconclusive(api, releases, model_server):
    suite = releases.suite(guards=True)
    api.do("budgetSet", agent=releases.agent, usd="0.000001")
    releases.publish(GOOD + "Be kind.")
    api.work()

    (run,) = releases.runs(suite)
    assert (run["outcome"], run["evalRun"], model_server.requests) == ("INCONCLUSIVE", None, [])
    assert "the agent's monthly budget" in run["reasons"][0]
    api.do("budgetSet", agent=releases.agent, usd="10")
    api.do("environmentPromote", id=releases.production)
    api.work()
    assert releases.state() == (2, None)


def test_a_suite_stops_with_the_access_of_whoever_set_it_up(api, releases):
    builder = api.as_role("builder")
    suite = releases.suite(api=builder, onPublish=True)
    api.do("keyRevoke", id=builder.caller.key_id)
    releases.publish(GOOD + "Be kind.")
    api.work()
    assert "no longer has access" in releases.runs(suite)[0]["reasons"][0]
    assert titles(api) == ["The suite 'gate' was inconclusive on shop v2."]

    api.do("suiteUpdate", id=suite)
    releases.publish(GOOD + "Be brief.")
    api.work()

    assert releases.runs(suite)[0]["outcome"] == "PASSES"


def test_a_resumed_eval_run_decides_the_suite_after_all(api, releases, model_server):
    suite = releases.suite(guards=True)
    model_server.script = lambda _: Fail(401)
    releases.publish(GOOD + "Be kind.")
    api.work()
    (run,) = releases.runs(suite)
    assert (run["outcome"], releases.state()) == ("INCONCLUSIVE", (1, 2))

    model_server.script = shop.agent_reply
    api.do("evalRunResume", id=run["evalRun"]["id"])
    api.work()

    assert releases.state() == (2, None)


@pytest.mark.parametrize(("must_pass", "outcome"), [(True, "INCONCLUSIVE"), (False, "PASSES")])
def test_an_undecided_case_matters_if_it_must_pass(api, model_server, must_pass, outcome):
    releases = open_releases(api, model_server, [*CASES, {"input": "Hi", "must_pass": must_pass}])

    assert releases.run(releases.suite(minPassRate=0.75))["outcome"] == outcome


def test_deleting_a_suite_drops_its_queued_run(api, releases, model_server):
    suite = releases.suite(onPublish=True)
    releases.publish(BAD)

    api.do("suiteDelete", id=suite)
    api.work()

    assert model_server.requests == []


def test_settings_that_cannot_work_are_refused(api, releases):
    wrong = [
        {"schedule": "* * * * * *"},
        {"schedule": "61 * * * *"},
        {"schedule": "0 0 31 2 *"},
        {"timeZone": "../etc"},
        {"minPassRate": 90},
        {"allowedRegressions": -1},
    ]
    for settings in wrong:
        refusal = api.refusal("suiteCreate", dataset=releases.dataset, name="x", settings=settings)
        assert refusal["code"] == "INVALID"


def test_pass_rates_add_up_the_side_under_test_by_day(api, releases):
    suite = releases.suite(onPublish=True)
    releases.run(suite)
    releases.publish(BAD)
    api.work()

    selection = "passRates { evalRuns rate { passed failed } }"
    expected = {"passRates": [{"evalRuns": 2, "rate": {"passed": 5, "failed": 1}}]}
    assert (
        api.query(f"{{ {selection} }}") == api.node(releases.agent, "Agent", selection) == expected
    )


def test_regressions_against_its_own_last_pass_wait_for_review(api, releases, model_server):
    suite = releases.suite()
    releases.run(suite)
    model_server.script = lambda _: "We ship to Canada."
    drifted = releases.run(suite)["evalRun"]["id"]

    def waiting():
        return api.node(releases.dataset, "Dataset", "reviewQueue { totalCount }")["reviewQueue"]

    assert waiting() == {"totalCount": 2}
    api.do("gradeOverturn", of={"evalRun": drifted, "position": 0}, passed=True, note="Fine.")
    assert waiting() == {"totalCount": 1}
