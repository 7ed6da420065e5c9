"""Production runs as evidence: which are read, and in what form."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from models.agents import Agent, Environment
from models.columns import first_id_at, now
from models.datasets import Case
from models.runs import Rating, Run, Standing
from models.tallies import PERIOD_LENGTH, RunTally
from rules.conversation import Thumb
from rules.evidence import Evidence, Signal
from rules.redaction import redact_json
from rules.releases import PRODUCTION
from rules.splits import input_key
from services.agents.kinds import count_standing_since, counted_version, newest_ids
from services.runs.queries import ratings_by_run
from services.work.snapshots import snapshots
from services.work.transaction import Tx

WINDOW = timedelta(days=30)
MOST_PROBLEMS = 200
MOST_CONTRASTS = 40
SIFTED = 500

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

    A conversation that a case came from is read only through that case. With `only`, both are
    found among the `SIFTED` newest of each rank.
    """
    since = now() - WINDOW
    chosen: dict[bool, list[str]] = {False: [], True: []}
    sifted = 0
    for standing, which in _ranks(tx, agent.id, since):
        good = standing is Standing.UP
        room = (MOST_CONTRASTS if good else MOST_PROBLEMS) - len(chosen[good])
        ids = _newest(tx, agent.id, since, SIFTED if only else room, which)
        if only:
            query = select(Run.id).where(col(Run.id).in_(ids), *only)
            ids = sorted(tx.db.exec(query), reverse=True)
            sifted += len(ids)
        chosen[good] += ids[:room]
    ids = [*chosen[False], *chosen[True]]
    runs = {run.id: run for run in snapshots(tx, select(Run).where(col(Run.id).in_(ids)))}
    available = sifted if only else _available(tx, agent.id, since)
    return items_of(tx, [runs[run_id] for run_id in ids]), available


def _ranks(tx: Tx, agent_id: str, since: datetime) -> list[tuple[Standing, ColumnElement[bool]]]:
    """The kinds of recent runs: the serving version's first, and then by standing."""
    serving = select(Environment.version).where(
        Environment.agent_id == agent_id, Environment.name == PRODUCTION
    )
    stale = counted_version() != func.coalesce(serving.scalar_subquery(), 0)
    recent = RunTally.period >= first_id_at("run", since)[:PERIOD_LENGTH]
    query = select(stale, RunTally.standing, RunTally.kind).where(RunTally.agent_id == agent_id)
    rows = sorted(tx.db.exec(query.where(recent).distinct()))
    return [
        (Standing(standing), col(RunTally.kind).in_([kind for _, _, kind in alike]))
        for (_, standing), alike in groupby(rows, key=lambda row: row[:2])
    ]


def _newest(
    tx: Tx, agent_id: str, since: datetime, most: int, which: ColumnElement[bool]
) -> list[str]:
    if not most:
        return []
    its_case = select(Case.id).where(Case.source_run_id == Run.id).limit(1).scalar_subquery()
    first = first_id_at("run", since)
    ids = newest_ids(tx, agent_id, most, which, only=its_case.is_(None))
    return [run_id for run_id in ids if run_id >= first]


def _available(tx: Tx, agent_id: str, since: datetime) -> int:
    # Asked of each case's run, so that the cases lead the query, and not the runs.
    own = select(Run.standing).where(Run.id == Case.source_run_id, Run.agent_id == agent_id)
    made_a_case = select(func.count(col(Case.source_run_id).distinct())).where(
        col(Case.source_run_id) >= first_id_at("run", since), own.scalar_subquery().is_not(None)
    )
    return count_standing_since(tx, agent_id, since) - tx.db.exec(made_a_case).one()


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
