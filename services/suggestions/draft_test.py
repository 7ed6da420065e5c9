"""Whether the draft, exactly as it is, has been measured against the last version."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, select, update

from models.agents import Agent
from models.evals import EvalKind, EvalRun, Side
from models.suggestions import Check, Suggestion
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.spec import Spec
from services.access.policy import require
from services.agents.drafts import DraftChanged
from services.agents.versions import latest_version
from services.evals.lifecycle import EvalStatusChanged
from services.evals.queries import list_eval_runs
from services.spending.profiles import fingerprint_of, profile_named
from services.work.transaction import Tx


class TestState(StrEnum):
    UNTESTED = "untested"
    TESTED = "tested"
    OUT_OF_DATE = "out_of_date"


@dataclass(frozen=True, slots=True)
class DraftTest:
    state: TestState
    run: EvalRun | None = None

    @property
    def summary(self) -> str:
        if self.run is None or self.run.comparison is None:
            return "This draft has not been tested against the last version."
        if self.state is TestState.OUT_OF_DATE:
            return "The draft has changed since its last test."
        return f"Tested against the last version. {self.run.comparison.summary}"


def draft_test(tx: Tx, agent_id: str) -> DraftTest:
    agent = require(tx, Agent, agent_id, Permission.VIEW)
    counting = (
        list_eval_runs(tx, agent.id)
        .query.join(Check)
        .where(
            Check.against_version_id == (agent.latest_version_id or ""),
            col(Check.reached),
            EvalRun.status == WorkStatus.COMPLETED,
        )
        .order_by(col(EvalRun.id).desc())
        .limit(1)
    )
    if run := tx.db.exec(counting.where(Check.resulting == agent.draft.fingerprint())).first():
        return DraftTest(TestState.TESTED, run)
    run = tx.db.exec(counting).first()
    return DraftTest(TestState.OUT_OF_DATE if run else TestState.UNTESTED, run)


def note_check(
    tx: Tx,
    agent: Agent,
    run: EvalRun,
    base: Spec,
    resulting: Spec,
    suggestion_ids: Sequence[str] = (),
) -> Check:
    latest = latest_version(tx, agent)
    check = Check(
        eval_run_id=run.id,
        agent_id=agent.id,
        resulting=resulting.fingerprint(),
        model=fingerprint_of(profile_named(tx, resulting.model)),
        against_version_id=latest.id if latest and latest.spec == base else None,
        reached=resulting == agent.draft or not suggestion_ids,
        suggestion_ids=list(suggestion_ids),
    )
    return tx.add(check)


def void_checks_of(tx: Tx, suggestion: Suggestion) -> None:
    """A draft only names a skill, so with a reworded one it would pass for what was measured."""
    later = (Check.agent_id == suggestion.agent_id, EvalRun.created_at >= suggestion.created_at)
    for check in tx.db.exec(select(Check).join(EvalRun).where(*later)):
        if suggestion.id in check.suggestion_ids:
            check.resulting = ""


def note_comparison(tx: Tx, change: EvalStatusChanged) -> None:
    """An ordinary run of the draft beside the last version tests the draft too."""
    run = change.run
    compared = run.kind is EvalKind.ORDINARY and run.comparison is not None
    if not compared or tx.db.get(Check, run.id) is not None:
        return
    sides = tx.db.exec(
        select(Side).where(Side.eval_run_id == run.id).order_by(col(Side.number))
    ).all()
    if len(sides) == 2 and sides[1].name == "draft":
        base, draft = (side.candidate.spec for side in sides if side.candidate)
        note_check(tx, tx.db.get_one(Agent, run.agent_id), run, base, draft)


def note_draft(tx: Tx, change: DraftChanged) -> None:
    agent = change.agent
    pending = select(Check.resulting).where(
        Check.agent_id == agent.id,
        col(Check.reached).is_(False),
        Check.against_version_id == agent.latest_version_id,
    )
    if tx.db.exec(pending.limit(1)).first():
        same = (col(Check.agent_id) == agent.id, col(Check.resulting) == agent.draft.fingerprint())
        tx.db.exec(update(Check).where(*same).values(reached=True))
