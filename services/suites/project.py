"""An agent's environments and suites, as a project file names them. Others stay as they are."""

from collections.abc import Mapping

from models.agents import Agent
from models.datasets import Dataset
from rules.errors import conflict
from rules.releases import EnvironmentEntry, SuiteEntry
from services.access.policy import named
from services.agents.environments import add_environment, environment_named, environments_of
from services.agents.promotions import set_following
from services.suites.catalogue import create_suite, update_suite
from services.suites.queries import find_suite, suites_by_agent
from services.work.transaction import Tx


def apply_releases(
    tx: Tx,
    agent: Agent,
    environments: Mapping[str, EnvironmentEntry],
    suites: Mapping[str, SuiteEntry],
) -> list[str]:
    """Call it after the datasets were applied and before publishing. Answers what changed."""
    known = {each.name for each in environments_of(tx, agent.id)}
    added = [add_environment(tx, agent.id, n).name for n in environments if n not in known]
    # Suites come before following, so that a new guard holds for the version that this takes.
    changes = [
        *((f"environment {n}", "created") for n in added),
        *((f"suite {n}", _suite(tx, agent, n, e)) for n, e in suites.items()),
        *((f"environment {n}", _following(tx, agent, n, e)) for n, e in environments.items()),
    ]
    return [f"{what} {change}" for what, change in changes if change]


def _following(tx: Tx, agent: Agent, name: str, entry: EnvironmentEntry) -> str | None:
    found = environment_named(tx, agent, name)
    # Only an edit of the file counts, so that applying it again does not undo a rollback.
    edited, found.applied_follows = entry.follows != found.applied_follows, entry.follows
    if not edited or entry.follows is None or entry.follows == found.follows:
        return None
    set_following(tx, found.id, entry.follows)
    return "follows publishes" if entry.follows else "pinned"


def _suite(tx: Tx, agent: Agent, name: str, entry: SuiteEntry) -> str | None:
    dataset, found = named(tx, Dataset, entry.dataset), find_suite(tx, agent.id, name)
    if dataset.agent_id != agent.id:
        raise conflict(f"The suite '{name}' names '{dataset.name}', which tests something else.")
    if found is None:
        create_suite(tx, dataset.id, name, entry.settings, entry.environment)
        return "created"
    place = (dataset.id, environment_named(tx, agent, entry.environment).id)
    if (found.dataset_id, found.environment_id) != place:
        raise conflict(
            f"The suite '{name}' has another dataset or environment. Give this one a new name."
        )
    if found.settings == entry.settings:
        return None
    update_suite(tx, found.id, entry.settings.model_dump())
    return "updated"


def outdated_pins(tx: Tx, agent: Agent) -> list[str]:
    """A note for each guard that does not ask the cases which its dataset has now."""
    return [
        f"The guard '{suite.name}' keeps the cases that it was pinned to. "
        f"`redraft suite repin {agent.name} {suite.name}` takes the present ones."
        for suite in suites_by_agent(tx, [agent.id])[agent.id]
        if suite.pinned_version not in (None, tx.db.get_one(Dataset, suite.dataset_id).version)
    ]
