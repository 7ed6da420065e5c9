"""One try: ask, check, judge. Each paid result is handed to the meter as soon as it exists."""

import time
from dataclasses import dataclass, field, fields, replace
from typing import Any

from llm.helpers import judge
from llm.messages import ProviderError, Reply, Request
from rules.cases import CaseContent
from rules.conversation import Answer, CallOutcome, RunSource, RunStatus
from rules.grading import run_checks
from rules.scores import Score, TryStatus, status_of
from services.evals.bench import Bench
from services.runs.rows import run_row
from services.runs.transcript import Answered, Transcript
from services.spending.gateway import Gateway
from services.spending.profiles import Model

_NOT_EXECUTED = (CallOutcome.REPLAYED, CallOutcome.UNRECORDED)


@dataclass(frozen=True, slots=True)
class TryState:
    """The columns of a try that a job writes."""

    position: int
    side: int
    number: int
    status: TryStatus = TryStatus.INCOMPLETE
    run_id: str | None = None
    scores: tuple[Score, ...] = ()
    error: str | None = None
    grading: str | None = None
    cost: int = 0
    grading_cost: int = 0
    latency_ms: int | None = None
    duration_ms: int = 0
    intended_calls: int = 0
    unrecorded_calls: int = 0
    documents: tuple[str, ...] = ()
    ungraded: Answer | None = None
    """The answer, while the judge still has to see it."""


STORED = tuple(each.name for each in fields(TryState) if each.name != "ungraded")


@dataclass(frozen=True, slots=True)
class TryResult:
    state: TryState
    new_run: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Steps:
    """The transcript of a try that has not ended."""

    position: int
    side: int
    number: int
    transcript: dict[str, Any]


@dataclass(slots=True)
class Task:
    """A case with the tries that it has so far, by side and number."""

    position: int
    case: CaseContent
    tries: dict[tuple[int, int], TryState] = field(default_factory=dict)
    begun: dict[tuple[int, int], dict[str, Any]] = field(default_factory=dict)
    """The stored transcripts of tries that were cut short."""

    def take(self, result: TryResult | Steps) -> TryResult | Steps:
        if isinstance(result, TryResult):
            self.tries[result.state.side, result.state.number] = result.state
        return result


async def make_try(bench: Bench, gateway: Gateway, task: Task, side: int, number: int) -> None:
    """Do whatever this try still lacks."""
    if (side, number) not in task.tries:
        blank = TryState(task.position, side, number)
        gateway.meter.keep(task.take(await _answer(bench, gateway, task, blank)))
    state = task.tries[side, number]
    if state.ungraded and bench.judge:
        graded = await _judge(bench, bench.judge, gateway, task.case, state, state.ungraded)
        gateway.meter.keep(task.take(TryResult(graded)))


async def _answer(bench: Bench, gateway: Gateway, task: Task, blank: TryState) -> TryResult:
    began, case, slot = time.monotonic(), task.case, (blank.side, blank.number)
    so_far = Transcript.restored(task.begun[slot]) if slot in task.begun else Transcript()

    def save() -> None:
        gateway.meter.keep(Steps(task.position, *slot, so_far.stored()))

    try:
        answered = await bench.ask(blank.side, case, gateway, so_far, save)
    except ProviderError as error:
        return TryResult(replace(blank, error=error.message, duration_ms=_since(began)))
    row, answer = _run_row(bench, case, answered), answered.answer
    state = replace(
        blank,
        **_checked(bench, case, answered),
        run_id=row["id"] if row else None,
        cost=answer.cost,
        latency_ms=answer.latency_ms,
        duration_ms=_since(began),
        intended_calls=sum(call.outcome in _NOT_EXECUTED for call in answer.tool_calls),
        unrecorded_calls=answered.unrecorded_calls,
        documents=tuple(dict.fromkeys(passage.document for passage in answer.passages)),
    )
    return TryResult(state, row)


def _checked(bench: Bench, case: CaseContent, answered: Answered) -> dict[str, Any]:
    if answered.status is not RunStatus.COMPLETED:
        return {"status": TryStatus.FAILED, "error": answered.error}
    scores = tuple(run_checks(case, answered.answer))
    if bench.judge and judge.needs_judge(case):
        return {"scores": scores, "status": TryStatus.UNGRADED, "ungraded": answered.answer}
    return {"scores": scores, "status": status_of(scores)}


def _run_row(bench: Bench, case: CaseContent, answered: Answered) -> dict[str, Any] | None:
    """A search is no agent's answer, so it leaves no run."""
    run = bench.run
    if run.agent_id is None:
        return None
    columns = answered.columns() | {"dataset_id": run.dataset_id}
    return run_row(run.organisation_id, run.agent_id, RunSource.EVAL, case, **columns)


async def _judge(
    bench: Bench, model: Model, gateway: Gateway, case: CaseContent, state: TryState, answer: Answer
) -> TryState:
    began, cost = time.monotonic(), state.grading_cost

    async def ask(request: Request) -> Reply:
        nonlocal cost
        paid = await gateway.call(model, request, repeatable=True)
        cost += paid.cost
        return paid.reply

    guidance = bench.run.grading.judge_instructions
    try:
        grades = await judge.grade(case, answer, ask, guidance, model.context_tokens)
    except (judge.JudgeError, ProviderError) as error:
        state = replace(
            state, status=TryStatus.INCOMPLETE, error=f"The judge gave no grade. {error}"
        )
    else:
        scores = (*state.scores, *grades)
        state = replace(
            state, scores=scores, status=status_of(scores), error=None, grading=bench.grader
        )
    return replace(
        state, ungraded=None, grading_cost=cost, duration_ms=state.duration_ms + _since(began)
    )


def _since(began: float) -> int:
    return round((time.monotonic() - began) * 1000)
