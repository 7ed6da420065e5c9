import pytest

from rules.errors import Refusal
from services.agents.environments import serving
from tests.releases import BAD, GOOD


def served(releases, name):
    with releases.api.store.reading(releases.api.caller) as tx:
        return serving(tx, releases.agent, name).spec.instructions


def test_production_follows_publishes_and_a_pinned_environment_does_not(api, releases):
    staging = releases.pinned()
    with pytest.raises(Refusal, match="Promote one first"):
        served(releases, "staging")
    api.do("environmentPromote", id=staging)
    effects = api.node(releases.agent, "Agent", "publishEffects { result }")["publishEffects"]

    releases.publish(BAD)

    assert effects == [{"result": "SERVES"}, {"result": "STAYS"}]
    assert (served(releases, None), served(releases, "staging")) == (BAD, GOOD)
    api.do("environmentUpdate", id=staging, follows=True)
    assert served(releases, "staging") == BAD


def test_each_rollback_goes_one_further_back_and_pins(api, releases):
    releases.publish(GOOD + "2")
    releases.publish(GOOD + "3")

    api.do("environmentRollback", id=releases.production)
    api.do("environmentRollback", id=releases.production)
    releases.publish(GOOD + "4")

    found = api.node(
        releases.production, "Environment", "follows history { nodes { kind version } }"
    )
    assert [tuple(each.values()) for each in found["history"]["nodes"]] == [
        ("ROLLBACK", 1),
        ("ROLLBACK", 2),
        ("PUBLISH", 3),
        ("PUBLISH", 2),
        ("PUBLISH", 1),
    ]
    assert (found["follows"], releases.state()) == (False, (1, None))
    assert api.refusal("environmentRollback", id=releases.production)["code"] == "CONFLICT"


def test_bad_requests_are_refused(api, releases):
    production, agent = releases.production, releases.agent
    refusals = [
        api.refusal("environmentCreate", agent=agent, name="production"),
        api.refusal("environmentCreate", agent=agent, name="a@b"),
        api.refusal("environmentPromote", id=production, version=2),
        api.refusal("environmentPromote", id=production, version=0),
        api.refusal("environmentDelete", id=production),
        api.as_role("operator").refusal("environmentPromote", id=production),
    ]
    codes = ["CONFLICT", "INVALID", "NOT_FOUND", "NOT_FOUND", "INVALID", "FORBIDDEN"]
    assert [each["code"] for each in refusals] == codes


def test_an_environment_is_deleted_only_when_nothing_needs_it(api, releases):
    staging = releases.pinned()
    api.do("environmentPromote", id=staging)
    suite = releases.suite(environment="staging")
    assert "has suites" in api.refusal("environmentDelete", id=staging)["message"]
    api.do("suiteDelete", id=suite)
    spec = {"model": "main", "specialists": [{"name": "shop", "environment": "staging"}]}
    desk = api.do("agentCreate", "agent { id }", name="desk", spec=spec)["id"]
    assert "specialist" in api.refusal("environmentDelete", id=staging)["message"]
    api.do("agentDraftUpdate", id=desk, revision=1, spec={"specialists": []})

    left = api.do("environmentDelete", "agent { environments { name } }", id=staging)

    assert left["environments"] == [{"name": "production"}]


def test_a_context_file_stays_while_a_pinned_version_binds_it(api, releases):
    file = api.do("contextFileCreate", "contextFile { id }", name="tone", body="Be brief.")["id"]
    for revision, names in ((1, ["tone"]), (2, [])):
        spec = {"contextFiles": names}
        api.do("agentDraftUpdate", id=releases.agent, revision=revision, spec=spec)
        api.do("agentPublish", id=releases.agent)
    api.do("environmentRollback", id=releases.production)

    assert api.refusal("contextFileDelete", id=file)["code"] == "CONFLICT"
