"""What the test of an attempt's changes would ask."""

from models.agents import Agent
from models.datasets import Dataset
from models.sessions import Attempt, ImprovementSession
from rules.changes.applying import Changes
from rules.permissions import Permission
from services.access.policy import require
from services.sessions.attempts import held_out_of
from services.sessions.queries import attempts_of, selected_in
from services.suggestions.checks import CheckPlan, plan_changes
from services.suggestions.panel import changes_of
from services.suggestions.targets import Target
from services.suites.catalogue import Basis
from services.suites.queries import suites_by_id
from services.work.transaction import Tx


def plan_test(
    tx: Tx, session: ImprovementSession, attempt: Attempt, only: Changes | None = None
) -> CheckPlan:
    """On the attempt's held-out questions: its selected changes, or `only` some.

    After the first attempt today's agent answers anew, since a copy could not show it moving.
    """
    agent = require(tx, Agent, session.agent_id, Permission.RUN)
    dataset = require(tx, Dataset, session.dataset_id, Permission.VIEW, Permission.RUN)
    suite = suites_by_id(tx, [session.suite_id or ""]).get(session.suite_id or "")
    changes = changes_of(selected_in(tx, attempt)) if only is None else only
    earlier = (each for each in attempts_of(tx, session) if each.number < attempt.number)
    return plan_changes(
        tx,
        agent,
        Target(Basis(dataset, session.dataset_version, session.grading), suite),
        changes,
        held_out_of(tx, session, attempt),
        fresh=only is None and any(each.test_run_id for each in earlier),
    )
