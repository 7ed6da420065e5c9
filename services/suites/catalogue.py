"""Setting suites up, changing and deleting them."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from models.agents import Agent, Environment
from models.columns import now
from models.datasets import CaseRevision, Dataset
from models.suites import Suite, SuiteRun, Trigger
from rules.errors import conflict, invalid
from rules.permissions import Permission
from rules.releases import PRODUCTION, SuiteSettings
from rules.results import Grading
from rules.values import patched
from services.access.audit import audit
from services.access.policy import require, require_permission
from services.access.resources import Named
from services.agents.environments import environment_named
from services.evals.planning import grading_of
from services.suites.queries import every_suite, require_suite
from services.suites.queueing import JOB, queue
from services.work import outbox
from services.work.transaction import Tx

MAX_SUITES = 100


@dataclass(frozen=True, slots=True)
class SuiteChanged:
    """A suite was changed or deleted."""

    agent_id: str


@dataclass(frozen=True, slots=True)
class Basis:
    """What a suite asks, and how it grades."""

    dataset: Dataset
    dataset_version: int
    grading: Grading


def basis_of(tx: Tx, suite: Suite, agent_model: str) -> Basis:
    """Its pin, or else the dataset as it stands. It needs the right to run the dataset."""
    dataset = require(tx, Dataset, suite.dataset_id, Permission.VIEW, Permission.RUN)
    version = dataset.version if suite.pinned_version is None else suite.pinned_version
    return Basis(dataset, version, suite.pinned_grading or grading_of(dataset, agent_model))


def create_suite(
    tx: Tx, dataset_id: str, name: str, settings: SuiteSettings, environment: str = PRODUCTION
) -> Suite:
    """For the dataset's agent. Its triggers run with the caller's rights."""
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW, Permission.RUN)
    if dataset.agent_id is None:
        raise invalid("A suite needs a dataset that tests an agent.", "dataset")
    agent = require(tx, Agent, dataset.agent_id, Permission.EDIT, Permission.RUN)
    _require_free(tx, agent, name)
    suite = Suite(
        organisation_id=tx.organisation_id,
        agent_id=agent.id,
        name=name,
        dataset_id=dataset.id,
        environment_id=environment_named(tx, agent, environment).id,
        settings=SuiteSettings(),
        set_up_by=tx.caller.member_id,
    )
    _set_up(tx, tx.add(suite), settings)
    _record(tx, suite, "created")
    return suite


def update_suite(tx: Tx, suite_id: str, changes: dict[str, Any], repin: bool = False) -> Suite:
    """Its triggers then run with the caller's rights. `repin` takes the dataset as it stands."""
    suite = require_suite(tx, suite_id, Permission.EDIT, Permission.RUN)
    before = _terms(suite)
    _set_up(tx, suite, SuiteSettings.parse(patched(suite.settings.stored(), changes)), repin)
    if _terms(suite) != before:
        suite.revision += 1
        awaited = tx.db.get_one(Environment, suite.environment_id).awaited
        if awaited and suite.settings.guards:
            queue(tx, suite, awaited, Trigger.PROMOTION)
    _record(tx, suite, "updated")
    tx.announce(SuiteChanged(suite.agent_id))
    return suite


def delete_suite(tx: Tx, suite_id: str) -> Agent:
    """Its history goes with it. Its eval runs stay."""
    suite = require_suite(tx, suite_id, Permission.EDIT)
    _change_guard(tx, suite, SuiteSettings())
    pending = SuiteRun.suite_id == suite.id, col(SuiteRun.outcome).is_(None)
    for run_id in tx.db.exec(select(SuiteRun.id).where(*pending)).all():
        outbox.withdraw(tx, JOB, run_id)
    _record(tx, suite, "deleted")
    tx.db.delete(suite)
    tx.db.flush()
    tx.announce(SuiteChanged(suite.agent_id))
    return tx.db.get_one(Agent, suite.agent_id)


def _require_free(tx: Tx, agent: Agent, name: str) -> None:
    Named.parse({"name": name})
    taken = [suite.name for suite in every_suite(tx, agent.id)]
    if name in taken:
        raise conflict(f"The agent already has a suite '{name}'.")
    if len(taken) >= MAX_SUITES:
        raise invalid(f"An agent has at most {MAX_SUITES} suites.")


def _set_up(tx: Tx, suite: Suite, settings: SuiteSettings, repin: bool = False) -> None:
    dataset = require(tx, Dataset, suite.dataset_id, Permission.RUN)
    _change_guard(tx, suite, settings)
    if not settings.guards:
        suite.pinned_version = suite.pinned_grading = None
    elif repin or suite.pinned_version is None:
        _pin(tx, suite, dataset)
    timing = (settings.schedule, settings.time_zone)
    if timing != (suite.settings.schedule, suite.settings.time_zone):
        suite.due_at = settings.next_due(now())
    suite.settings = settings
    suite.set_up_by, suite.key_id = tx.caller.member_id, tx.caller.key_id


def _change_guard(tx: Tx, suite: Suite, settings: SuiteSettings) -> None:
    """Loosening a guard is an override in another form, so it needs the same permission."""
    before = suite.settings
    if before.guards or settings.guards:
        require(tx, Agent, suite.agent_id, Permission.PUBLISH)
    if before.guards and (not settings.guards or settings.looser_than(before)):
        require_permission(tx, Permission.PROMOTIONS_OVERRIDE)
    if before.guards and not settings.guards:
        tx.db.get_one(Environment, suite.environment_id).awaited = None


def _pin(tx: Tx, suite: Suite, dataset: Dataset) -> None:
    if not dataset.version:
        raise invalid(f"The dataset '{dataset.name}' has no cases to guard with.", "dataset")
    model = tx.db.get_one(Agent, suite.agent_id).draft.model
    grading = grading_of(dataset, model)
    if suite.pinned_version and (grading != suite.pinned_grading or _lost_a_case(tx, suite)):
        require_permission(tx, Permission.PROMOTIONS_OVERRIDE)
    suite.pinned_version, suite.pinned_grading = dataset.version, grading


def _lost_a_case(tx: Tx, suite: Suite) -> bool:
    """Whether a pinned case was removed or reworded, which may be the one that fails."""
    pinned = suite.pinned_version or 0
    ended = CaseRevision.since <= pinned, col(CaseRevision.until) > pinned
    query = select(CaseRevision.id).where(CaseRevision.dataset_id == suite.dataset_id, *ended)
    return tx.db.exec(query).first() is not None


def _terms(suite: Suite) -> object:
    return suite.settings.threshold, suite.pinned_version, suite.pinned_grading


def _record(tx: Tx, suite: Suite, what: str) -> None:
    audit(tx, f"suite.{what}", suite.agent_id, suite.name)
    tx.emit(suite.agent_id, f"suite.{what}", suite.id)
