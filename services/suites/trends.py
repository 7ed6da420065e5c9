"""Pass rates of eval runs, day by day."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import case
from sqlmodel import col, select

from models.columns import first_id_at, now
from models.evals import EvalKind, EvalRun, Side
from rules.errors import invalid
from rules.progress import WorkStatus
from rules.rates import Rate
from services.evals.queries import list_eval_runs
from services.work.transaction import Tx

MAX_DAYS = 366
_OF_WHOLE_DATASETS = (EvalKind.ORDINARY, EvalKind.SUITE, EvalKind.STABILITY)


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    eval_runs: int
    rate: Rate


def pass_rates(tx: Tx, days: int, agent_id: str | None = None) -> list[Day]:
    """Days in UTC on which completed runs began. Of two sides it counts the one under test."""
    if not 1 <= days <= MAX_DAYS:
        raise invalid(f"Ask for 1 to {MAX_DAYS} days.", "days")
    since = now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days - 1)
    readable = list_eval_runs(tx, agent_id).query.with_only_columns(col(EvalRun.id))
    query = select(EvalRun.created_at, col(Side.summary)).join(Side).order_by(col(EvalRun.id))
    counted = query.where(
        col(EvalRun.id).in_(
            readable.where(col(EvalRun.id) >= first_id_at("evr", since)).correlate(None)
        ),
        EvalRun.status == WorkStatus.COMPLETED,
        col(EvalRun.kind).in_(_OF_WHOLE_DATASETS),
        Side.number == case((col(EvalRun.side_count) == 2, 1), else_=0),
    )
    by_day = defaultdict(list)
    for began, summary in tx.db.exec(counted):
        if summary:
            by_day[began.date()].append((summary.passed, summary.failed, summary.undecided))
    return [
        Day(day, len(runs), Rate(*map(sum, zip(*runs, strict=True))))
        for day, runs in by_day.items()
    ]
