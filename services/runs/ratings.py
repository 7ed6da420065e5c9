"""Thumbs and comments on runs."""

from collections.abc import Iterable

from sqlmodel import select

from models.agents import Agent
from models.runs import Rating, Run, Standing
from rules.conversation import RunSource, RunStatus, Thumb
from rules.errors import invalid, not_found
from rules.permissions import Permission
from services.access.policy import require
from services.work.transaction import Tx

MAX_COMMENT = 100_000
_WENT_WRONG = (RunStatus.FAILED, RunStatus.BUDGET_EXCEEDED, RunStatus.GUARDRAIL_BLOCKED)


def standing_of(status: RunStatus, ratings: Iterable[tuple[Thumb, str | None]]) -> int | None:
    standings = [Standing.FAILED] if status in _WENT_WRONG else []
    for thumb, comment in ratings:
        down = Standing.DOWN_WITH_COMMENT if comment else Standing.DOWN
        standings.append(down if thumb is Thumb.DOWN else Standing.UP)
    return int(min(standings)) if standings else None


def rate_run(
    tx: Tx, agent_id: str, run: str, thumb: Thumb, comment: str | None, rater: str | None = None
) -> Run:
    """Rate a run by Redraft's id, the app's or a trace id. It replaces the rater's earlier one."""
    require(tx, Agent, agent_id, Permission.RUNS_RECORD)
    if len(comment or "") > MAX_COMMENT or len(rater or "") > 200:
        raise invalid(f"A comment has at most {MAX_COMMENT:,} characters, and a user's name 200.")
    found = _find(tx, agent_id, run)
    if found is None or found.dataset_id:
        raise not_found("The run")
    set_rating(tx, found, rater or tx.caller.member_id, thumb, comment)
    return found


def _find(tx: Tx, agent_id: str, name: str) -> Run | None:
    """Of several runs in one trace, the last gave the answer that the user saw."""
    for column in (Run.id, Run.external_id, Run.trace_id):
        query = select(Run).where(Run.agent_id == agent_id, column == name)
        if runs := tx.db.exec(query).all():
            return max(runs, key=lambda run: run.id)
    return None


def set_rating(tx: Tx, run: Run, rater: str, thumb: Thumb, comment: str | None) -> None:
    ratings = {r.rater: r for r in tx.db.exec(select(Rating).where(Rating.run_id == run.id))}
    rating = ratings.setdefault(
        rater, Rating(organisation_id=run.organisation_id, run_id=run.id, rater=rater)
    )
    rating.thumb, rating.comment = thumb, comment
    tx.add(rating)
    if run.source is RunSource.PRODUCTION:
        run.standing = standing_of(run.status, ((r.thumb, r.comment) for r in ratings.values()))
    tx.emit(run.agent_id, "run.rated")
