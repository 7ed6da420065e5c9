"""What a session started from, and whether that still stands."""

from sqlmodel import select

from models.agents import Agent
from models.datasets import Dataset
from models.sessions import ImprovementSession
from models.suites import Suite
from rules.errors import Refusal, conflict
from rules.permissions import Permission
from rules.sessions.transitions import Reason
from services.access.callers import identify
from services.access.policy import allows
from services.evals.planning import grading_of
from services.suggestions.queries import IMPROVE
from services.work.transaction import Tx

_WORDING = {
    Reason.AGENT_CHANGED: "The agent has changed since this session began.",
    Reason.QUESTIONS_CHANGED: "The questions have changed since this session began.",
    Reason.GRADING_CHANGED: "The grading has changed since this session began.",
}


def what_moved(tx: Tx, session: ImprovementSession) -> Reason | None:
    agent, dataset = (
        tx.db.get_one(Agent, session.agent_id),
        tx.db.get_one(Dataset, session.dataset_id),
    )
    if (agent.draft, agent.latest_version_id) != (session.base, session.base_version_id):
        return Reason.AGENT_CHANGED
    suite = tx.db.get(Suite, session.suite_id) if session.suite_id else None
    version, grading = (suite.pinned_version, suite.pinned_grading) if suite else (None, None)
    if (version or dataset.version) != session.dataset_version or (session.suite_id and not suite):
        return Reason.QUESTIONS_CHANGED
    if (grading or grading_of(dataset, session.base.model)) != session.grading:
        return Reason.GRADING_CHANGED
    return None


def require_unmoved(tx: Tx, session: ImprovementSession) -> None:
    if reason := what_moved(tx, session):
        raise conflict(f"{_WORDING[reason]} End it, and start a new one.")


def actor_may_go_on(tx: Tx, session: ImprovementSession) -> bool:
    on_agent, on_dataset = (*IMPROVE, Permission.RUN), (Permission.VIEW, Permission.RUN)
    return _holds(
        tx, session, session.acting_member_id, session.acting_key_id, on_agent, on_dataset
    )


def may_read_tests(tx: Tx, session: ImprovementSession, member_id: str) -> bool:
    return _holds(
        tx, session, member_id, None, (Permission.VIEW, Permission.RUNS_VIEW), (Permission.VIEW,)
    )


def _holds(
    tx: Tx,
    session: ImprovementSession,
    member_id: str,
    key_id: str | None,
    on_agent: tuple[Permission, ...],
    on_dataset: tuple[Permission, ...],
) -> bool:
    try:
        caller = identify(tx, member_id, key_id)
    except Refusal:
        return False
    agent = select(Agent.id).where(Agent.id == session.agent_id, allows(caller, Agent, *on_agent))
    dataset = select(Dataset.id).where(
        Dataset.id == session.dataset_id, allows(caller, Dataset, *on_dataset)
    )
    return bool(tx.db.exec(agent).first() and tx.db.exec(dataset).first())
