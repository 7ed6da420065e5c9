from models.agents import Agent
from rules.releases import EnvironmentEntry, SuiteEntry
from services.suites.project import apply_releases
from tests.releases import BAD

ENVIRONMENTS = {"production": EnvironmentEntry(follows=True), "staging": EnvironmentEntry()}


def apply(releases, environments=ENVIRONMENTS, **settings):
    suites = {"gate": SuiteEntry(dataset="questions", environment="staging", **settings)}
    with releases.api.store.writing(releases.api.caller) as tx:
        return apply_releases(tx, tx.db.get(Agent, releases.agent), environments, suites)


def test_applying_again_changes_only_what_the_file_changed(releases):
    assert apply(releases, guards=True) == ["environment staging created", "suite gate created"]
    assert apply(releases, guards=True) == []
    assert apply(releases, guards=True, schedule="0 6 * * *") == ["suite gate updated"]


def test_applying_again_does_not_undo_a_rollback(api, releases):
    apply(releases)
    releases.publish(BAD)
    api.do("environmentRollback", id=releases.production)

    assert (apply(releases), releases.state()) == ([], (1, None))


def test_a_guard_holds_for_the_environment_that_comes_with_it(api, releases):
    apply(releases, {"staging": EnvironmentEntry(follows=True)}, guards=True)

    staging = api.node(releases.agent, "Agent", "environments { id }")["environments"][1]
    assert releases.state(staging["id"]) == (None, 1)
