import pytest

from tests import shop
from tests.releases import BAD, CASES, GOOD, open_releases


def write_guarded(redraft, server, cases):
    shop.write_project(redraft.cwd, server, cases)
    path = redraft.cwd / "redraft.yaml"
    guard = "    suites: {gate: {dataset: questions, guards: true}}\n"
    path.write_text(path.read_text().replace("datasets:", f"{guard}datasets:"))


@pytest.fixture
def releases(api, model_server):
    opened = open_releases(api, model_server)
    opened.suite(guards=True)
    return opened


def test_publishing_runs_the_guard_and_exits_with_its_outcome(api, redraft, releases):
    shop.write_instructions(api, releases.agent, BAD)

    published = redraft("agent", "publish", "shop", "--yes", expect=1)

    assert "It will likely cost" in published.stderr
    assert "gate: fails on v2" in published.stdout
    assert "production serves v1" in published.stdout


def test_without_consent_the_suite_is_left_to_a_worker(api, redraft, releases, model_server):
    shop.write_instructions(api, releases.agent, GOOD + "Be kind.")

    published = redraft("agent", "publish", "shop")

    assert "This queued 1 suite" in published.stderr
    assert "gate: queued on v2" in published.stdout
    assert model_server.requests == []


def test_a_project_is_let_in_by_its_guard_and_hears_of_an_outdated_pin(redraft, model_server):
    write_guarded(redraft, model_server, CASES[:2])
    first = redraft.json("apply", "--publish", "--yes")
    write_guarded(redraft, model_server, CASES)
    (note,) = redraft.json("apply")["notes"]

    assert (first["suites"][0]["outcome"], first["environments"][0]["version"]) == ("passes", 1)
    assert "redraft suite repin shop gate" in note
    assert redraft.json("suite", "repin", "shop", "gate")["dataset_version"] == 2
