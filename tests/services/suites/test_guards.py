import pytest

from rules.progress import WorkStatus
from services.evals import lifecycle, summary
from tests import shop
from tests.releases import BAD, GOOD, titles


def audited(api):
    found = api.query("{ auditLog { nodes { action detail } } }")
    return [tuple(entry.values()) for entry in found["auditLog"]["nodes"]]


def test_a_following_environment_waits_for_its_guard(api, releases):
    suite = releases.suite(guards=True, onPublish=True)

    releases.publish(GOOD + "Be kind.")
    assert releases.state() == (1, 2)
    api.work()

    (run,) = releases.runs(suite)
    assert (run["outcome"], run["version"], run["baselineVersion"]) == ("PASSES", 2, 1)
    assert releases.state() == (2, None)
    assert titles(api) == ["The suite 'gate' passed on shop v2. 'production' now serves v2."]


def test_a_regression_keeps_the_version_out_until_an_override(api, releases):
    suite, builder = releases.suite(guards=True), api.as_role("builder")
    releases.publish(BAD)
    api.work()
    promotion = {"id": releases.production}

    assert releases.runs(suite)[0]["reasons"] == ["1 confirmed regression, with 0 allowed."]
    assert api.refusal("environmentPromote", **promotion)["code"] == "CONFLICT"
    assert (
        builder.refusal("environmentPromote", **promotion, overrideReason="x")["code"]
        == "FORBIDDEN"
    )
    assert api.refusal("environmentPromote", **promotion, overrideReason=" ")["code"] == "INVALID"
    assert releases.state() == (1, 2)
    api.do("environmentPromote", **promotion, overrideReason="We moved.")
    assert releases.state() == (2, None)
    assert ("environment.overridden", "production v2: We moved.") in audited(api)


def test_a_pass_counts_for_exactly_its_version(api, releases):
    staging = releases.pinned()
    api.do("environmentPromote", id=staging)
    suite = releases.suite(environment="staging", guards=True)
    releases.publish(GOOD + "Be kind.")
    releases.publish(BAD)
    releases.run(suite, version=2)

    api.do("environmentPromote", id=staging, version=3)
    assert releases.state(staging) == (1, 3)
    api.work()
    assert releases.state(staging) == (1, None)
    api.do("environmentPromote", id=staging, version=2)
    assert releases.state(staging) == (2, None)


def test_every_guard_must_pass(api, releases):
    releases.suite("lenient", guards=True, allowedRegressions=5)
    releases.suite("strict", guards=True)
    releases.publish(BAD)
    api.work()

    found = api.node(releases.production, "Environment", "guards(version: 2) { passed failed }")

    assert [tuple(guard.values()) for guard in found["guards"]] == [(True, False), (False, True)]
    assert releases.state() == (1, 2)


def test_a_pass_on_an_overtaken_version_promotes_nothing(api, releases):
    releases.suite(guards=True)
    releases.publish(GOOD + "Be kind.")
    releases.publish(BAD)
    api.work()

    assert releases.state() == (1, 3)


def test_a_guard_asks_its_pinned_cases_until_it_is_pinned_again(api, releases):
    suite = releases.suite(guards=True, minPassRate=1)
    text = shop.jsonl([{"id": "new", "input": "Any vouchers?", "contains": "voucher"}])
    api.do("datasetImport", id=releases.dataset, file={"name": "more.jsonl", "text": text})
    assert releases.run(suite)["outcome"] == "PASSES"

    api.do("suiteUpdate", id=suite, repin=True)

    guards = api.node(releases.production, "Environment", "guards(version: 1) { passed }")
    assert guards["guards"] == [{"passed": False}]
    assert releases.run(suite)["reasons"] == ["3 of 4 passed (75%), with 100% required."]


def test_pinning_a_guard_to_reworded_cases_is_an_override(api, releases):
    suite, builder = releases.suite(guards=True), api.as_role("builder")
    api.do("resourceGrantSet", id=releases.agent, member=builder.caller.member_id, level="EDIT")

    codes = []
    for wanted in ("voucher", "a"):
        text = shop.jsonl([{"id": "new", "input": "Any vouchers?", "contains": wanted}])
        api.do("datasetImport", id=releases.dataset, file={"name": "more.jsonl", "text": text})
        codes += [builder.attempt("suiteUpdate", id=suite, repin=True)["userErrors"]]

    assert (codes[0], codes[1][0]["code"]) == ([], "FORBIDDEN")


def test_a_guard_that_is_changed_while_a_version_waits_judges_it_anew(api, releases):
    suite = releases.suite(guards=True)
    releases.publish(BAD)
    api.work()

    api.do("suiteUpdate", id=suite, settings={"allowedRegressions": 1})
    assert releases.state() == (1, 2)
    api.work()

    assert releases.state() == (2, None)


def test_only_those_who_may_override_loosen_a_guard(api, releases):
    builder = api.as_role("builder")
    suite = releases.suite(api=builder, guards=True, minPassRate=0.5)

    for settings in ({"guards": False}, {"allowedRegressions": 1}, {"minPassRate": None}):
        assert builder.refusal("suiteUpdate", id=suite, settings=settings)["code"] == "FORBIDDEN"
    assert builder.refusal("suiteDelete", id=suite)["code"] == "FORBIDDEN"
    builder.do("suiteUpdate", id=suite, settings={"minPassRate": 0.9})


def test_a_promotion_ends_with_the_access_of_whoever_asked(api, releases):
    releases.suite(guards=True)
    builder = api.as_role("builder")
    shop.write_instructions(api, releases.agent, GOOD + "Be kind.")
    builder.do("agentPublish", id=releases.agent)
    api.do("keyRevoke", id=builder.caller.key_id)
    api.work()

    assert releases.state() == (1, None)
    assert "may no longer promote" in titles(api)[0]


def test_an_overturned_grade_changes_the_outcome_and_promotes_nothing(api, releases):
    suite = releases.suite(guards=True)
    releases.publish(BAD)
    api.work()
    evaluation = releases.runs(suite)[0]["evalRun"]["id"]

    for number in range(3):
        of = {"evalRun": evaluation, "position": 2, "side": 1, "number": number}
        api.do("gradeOverturn", of=of, passed=True, note="We moved to Chile.")
    api.work()

    assert (releases.runs(suite)[0]["outcome"], releases.state()) == ("PASSES", (1, 2))
    api.do("environmentPromote", id=releases.production)
    assert releases.state() == (2, None)


def test_a_failed_guard_is_not_opened_by_running_it_until_it_passes(api, releases, model_server):
    suite = releases.suite(guards=True)
    releases.publish(BAD)
    api.work()
    model_server.script = lambda _: "Within 30 days, to Canada."

    lucky = releases.run(suite)
    api.do("suiteUpdate", id=suite, settings={"minPassRate": 0.1})
    api.work()

    assert [run["outcome"] for run in releases.runs(suite)] == ["PASSES", "PASSES", "FAILS"]
    assert "The guard stays closed" in lucky["reasons"][-1]
    assert releases.state() == (1, 2)
    assert api.refusal("environmentPromote", id=releases.production)["code"] == "CONFLICT"


def test_a_failed_guard_opens_once_what_the_version_reads_was_mended(api, releases):
    suite = releases.suite(guards=True)
    file = api.do("contextFileCreate", "contextFile { id }", name="post", body="We ship to Peru.")
    spec = {"instructions": shop.CURRENT, "contextFiles": ["post"]}
    api.do("agentDraftUpdate", id=releases.agent, revision=1, spec=spec)
    api.do("agentPublish", id=releases.agent)
    api.work()
    assert releases.state() == (1, 2)

    api.do("contextFileUpdate", **file, version=1, body="We ship to Canada.")
    releases.run(suite)

    assert releases.state() == (2, None)


@pytest.mark.parametrize(
    ("instructions", "outcome"), [(BAD, "FAILS"), (GOOD + "!", "INCONCLUSIVE")]
)
def test_cancelling_a_run_hides_no_failure(api, releases, monkeypatch, instructions, outcome):
    def pause_at_the_end(tx, run, *_):
        lifecycle.set_status(tx, run, WorkStatus.PAUSED, "Interrupted.")

    monkeypatch.setattr(summary, "set_status", pause_at_the_end)
    suite = releases.suite(guards=True)
    releases.publish(instructions)
    api.work()

    api.do("evalRunCancel", id=releases.runs(suite)[0]["evalRun"]["id"])

    assert (releases.runs(suite)[0]["outcome"], releases.state()) == (outcome, (1, 2))
