"""What a session's result says, beyond each attempt's comparison."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, func, select

from models.datasets import CaseRevision
from models.evals import COUNTED_STATUS, EvalCase, Try
from rules.scores import TryStatus
from rules.sessions import attempts as rules
from services.datasets.queries import revisions_by_id
from services.evals.queries import eval_runs_by_id
from services.sessions.attempts import results_of
from services.sessions.queries import attempts_of, require_session
from services.work.transaction import Tx

MOST_LISTED = 200


class Phase(StrEnum):
    ASKING = "asking"
    GRADING = "grading"
    ASKING_AGAIN = "asking_again"


@dataclass(frozen=True, slots=True)
class PhaseProgress:
    phase: Phase
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class TestProgress:
    phases: list[PhaseProgress]
    answered_by_side: list[int]


@dataclass(frozen=True, slots=True)
class NoisyCase:
    case: CaseRevision
    grades: list[tuple[int, int, list[TryStatus]]]
    """By attempt and side."""


@dataclass(frozen=True, slots=True)
class Noise:
    cases: list[NoisyCase]
    compared_attempts: bool


def session_results(tx: Tx, ids: list[str]) -> dict[str, list[rules.Result]]:
    return {session_id: results_of(tx, require_session(tx, session_id)) for session_id in ids}


def progress_of_test(tx: Tx, eval_run_id: str) -> TestProgress | None:
    run = eval_runs_by_id(tx, [eval_run_id]).get(eval_run_id)
    if run is None:
        return None
    query = select(Try.side, col(Try.number) > 0, Try.awaits_judge, func.count()).where(
        Try.eval_run_id == run.id
    )
    rows = tx.db.exec(query.group_by(col(Try.side), col(Try.number), col(Try.awaits_judge))).all()
    first = [(side, waits, count) for side, again, waits, count in rows if not again]
    asked, total = sum(count for *_, count in first), run.case_count * run.side_count
    graded = sum(count for _, waits, count in first if not waits)
    again = sum(count for _, is_again, waits, count in rows if is_again and not waits)
    phases = [
        PhaseProgress(Phase.ASKING, asked, total),
        PhaseProgress(Phase.GRADING, graded, total),
        PhaseProgress(Phase.ASKING_AGAIN, again, max(again, run.tries_planned - total)),
    ]
    return TestProgress(
        phases, [sum(n for side, _, n in first if side == each) for each in range(run.side_count)]
    )


def noise_of(tx: Tx, session_id: str) -> Noise:
    attempts = [
        a for a in attempts_of(tx, require_session(tx, session_id)) if a.ended and a.test_run_id
    ]
    tries = {attempt.number: _tries(tx, attempt.test_run_id or "") for attempt in attempts}
    found = rules.noise(list(tries.values()))
    cases = [
        NoisyCase(
            case,
            [
                (n, side, list(each[key][side]))
                for n, each in tries.items()
                if key in each
                for side in (0, 1)
            ],
        )
        for key, case in revisions_by_id(tx, list(found.cases[:MOST_LISTED])).items()
    ]
    return Noise(cases, found.compared_attempts)


def _tries(tx: Tx, eval_run_id: str) -> rules.Tries:
    same_case = (col(EvalCase.eval_run_id) == Try.eval_run_id) & (
        col(EvalCase.position) == Try.position
    )
    query = select(EvalCase.revision_id, Try.side, COUNTED_STATUS).join(Try, same_case)
    found: dict[str, tuple[list[TryStatus], list[TryStatus]]] = defaultdict(lambda: ([], []))
    for revision_id, side, status in tx.db.exec(
        query.where(Try.eval_run_id == eval_run_id).order_by(col(Try.number))
    ):
        found[revision_id][side].append(TryStatus(status))
    return {
        key: (tuple(baseline), tuple(candidate)) for key, (baseline, candidate) in found.items()
    }
