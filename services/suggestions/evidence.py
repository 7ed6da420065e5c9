"""Production runs as evidence: which are read, and in what form."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import product

from sqlalchemy import ColumnElement
from sqlmodel import col, func, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent, Environment
from models.columns import first_id_at, now
from models.datasets import Case
from models.runs import Rating, Run, Standing
from rules.conversation import Thumb
from rules.evidence import Evidence, Signal
from rules.redaction import redact_json
from rules.releases import PRODUCTION
from rules.splits import input_key
from services.runs.queries import ratings_by_run
from services.work.transaction import Tx

WINDOW = timedelta(days=30)
MOST_PROBLEMS = 200
MOST_CONTRASTS = 40

_SIGNALS = {
    Standing.DOWN_WITH_COMMENT: Signal.RATED_DOWN,
    Standing.DOWN: Signal.RATED_DOWN,
    Standing.FAILED: Signal.FAILED_RUN,
    Standing.UP: Signal.RATED_UP,
}


@dataclass(frozen=True, slots=True)
class Item:
    run_id: str
    evidence: Evidence
    case_id: str | None = None

    @property
    def question_keys(self) -> list[str]:
        earlier = [turn.content for turn in self.evidence.history if turn.role == "user"]
        return [input_key(text) for text in (self.evidence.question, *earlier)]


def conversations(tx: Tx, agent: Agent, *only: ColumnElement[bool]) -> tuple[list[Item], int]:
    """The most telling recent runs, and how many there are in all.

    A conversation that a case came from is read only through that case.
    """
    made_a_case = select(Case.source_run_id).where(col(Case.source_run_id).is_not(None))
    recent: tuple[ColumnElement[bool] | bool, ...] = (
        Run.agent_id == agent.id,
        col(Run.standing).is_not(None),
        Run.id >= first_id_at("run", now() - WINDOW),
        col(Run.id).not_in(made_a_case),
        *only,
    )
    serving = select(Environment.version).where(
        Environment.agent_id == agent.id, Environment.name == PRODUCTION
    )
    is_serving = or_(col(Run.version).is_(None), Run.version == (tx.db.exec(serving).first() or 0))
    tiers = [select(Run).where(*recent, which) for which in (is_serving, ~is_serving)]
    problems = _newest(tx, tiers, [s for s in Standing if s is not Standing.UP], MOST_PROBLEMS)
    contrasts = _newest(tx, tiers, [Standing.UP], MOST_CONTRASTS)
    in_window = col(Run.standing).in_([int(each) for each in Standing])  # so the index skips by id
    available = tx.db.exec(select(func.count()).select_from(Run).where(*recent, in_window)).one()
    return items_of(tx, [*problems, *contrasts]), available


def _newest(
    tx: Tx, tiers: list[SelectOfScalar[Run]], standings: list[Standing], most: int
) -> list[Run]:
    """Each query follows the index, where one that ranked them all would read every rated run."""
    found: list[Run] = []
    for tier, standing in product(tiers, standings):
        if len(found) < most:
            newest = tier.where(Run.standing == standing).order_by(col(Run.id).desc())
            found += tx.db.exec(newest.limit(most - len(found)))
    return found


def items_of(tx: Tx, runs: Sequence[Run]) -> list[Item]:
    ratings = ratings_by_run(tx, [run.id for run in runs])
    return [Item(run.id, _conversation(run, ratings[run.id])) for run in runs]


def evidence_of(
    run: Run, signal: Signal, feedback: Sequence[str | None], expected: str | None = None
) -> Evidence:
    fields = {
        "question": run.input,
        "answer": run.output or "",
        "history": [turn.stored() for turn in run.history],
        "tool_calls": [call.stored() for call in run.tool_calls],
        "feedback": [text for text in feedback if text],
        "expected": expected,
    }
    return Evidence(label="", signal=signal, **redact_json(fields))


def has_problems(items: Sequence[Item]) -> bool:
    return any(item.evidence.signal is not Signal.RATED_UP for item in items)


def sample(items: Sequence[Item], problems: int) -> list[Item]:
    """The first so many problems, and a few good answers as contrast."""
    bad = [item for item in items if item.evidence.signal is not Signal.RATED_UP]
    good = [item for item in items if item.evidence.signal is Signal.RATED_UP]
    return bad[:problems] + (good if problems >= len(bad) else good[: problems // 4])


def labelled(items: Sequence[Item]) -> list[Item]:
    counts: Counter[str] = Counter()
    named = []
    for item in items:
        noun = "Test question" if item.evidence.signal is Signal.FAILED_CASE else "Conversation"
        counts[noun] += 1
        label = f"{noun} {counts[noun]}"
        named.append(replace(item, evidence=item.evidence.model_copy(update={"label": label})))
    return named


def _conversation(run: Run, ratings: list[Rating]) -> Evidence:
    signal = _SIGNALS[Standing(run.standing)] if run.standing else Signal.RATED_UP
    wanted = Thumb.UP if signal is Signal.RATED_UP else Thumb.DOWN
    comments = [rating.comment for rating in ratings if rating.thumb is wanted]
    failure = None if run.status == "completed" else f"The run ended as {run.status}."
    return evidence_of(run, signal, [*comments, failure, run.error])
