"""One try: ask, check, judge. Each paid result is handed to the meter as soon as it exists."""

from dataclasses import dataclass, field
from typing import Any

from llm.helpers import judge
from llm.messages import ProviderError, Reply, Request
from models.evals import EvalRun
from rules.cases import CaseContent
from rules.conversation import Answer, RunSource, RunStatus
from rules.grading import run_checks
from rules.scores import Score, TryStatus, status_of
from rules.values import digest
from services.runs import runner
from services.runs.rows import run_row
from services.spending.gateway import Gateway
from services.spending.profiles import Model


@dataclass(slots=True)
class TryState:
    position: int
    side: int
    number: int
    status: TryStatus = TryStatus.INCOMPLETE
    run_id: str | None = None
    answer: Answer | None = None
    """Held only while the judge still has to see it."""
    scores: tuple[Score, ...] = ()
    error: str | None = None
    grading: str | None = None
    grading_cost: int = 0

    def columns(self, eval_run_id: str) -> dict[str, Any]:
        names = (
            "position",
            "side",
            "number",
            "status",
            "run_id",
            "scores",
            "error",
            "grading",
            "grading_cost",
        )
        own = {name: getattr(self, name) for name in names}
        return own | {"eval_run_id": eval_run_id, "awaits_judge": self.answer is not None}


@dataclass(slots=True)
class Task:
    """A case with the tries that it already has, by side and number."""

    position: int
    case: CaseContent
    tries: dict[tuple[int, int], TryState] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class TryResult:
    columns: dict[str, Any]
    new_run: dict[str, Any] | None


@dataclass(frozen=True, slots=True)
class Bench:
    """Everything that the tries of one eval run share."""

    run: EvalRun
    sides: list[runner.Prepared]
    judge: Model


async def make_try(bench: Bench, gateway: Gateway, task: Task, side: int, number: int) -> TryStatus:
    """Do whatever this try still lacks."""
    state = task.tries.get((side, number))
    if state is None:
        state = TryState(task.position, side, number)
        new_run = await _answer(bench, gateway, task.case, state)
        gateway.meter.keep(TryResult(state.columns(bench.run.id), new_run))
    if state.answer is not None:
        await _judge(bench, gateway, task.case, state, state.answer)
        gateway.meter.keep(TryResult(state.columns(bench.run.id), None))
    return state.status


async def _answer(
    bench: Bench, gateway: Gateway, case: CaseContent, state: TryState
) -> dict[str, Any] | None:
    try:
        answered = await runner.answer(bench.sides[state.side], case, gateway)
    except ProviderError as error:
        state.error = error.message
        return None
    run = bench.run
    row = run_row(
        run.organisation_id,
        run.agent_id,
        RunSource.EVAL,
        case,
        dataset_id=run.dataset_id,
        **answered.columns(),
    )
    state.run_id = row["id"]
    if answered.status is not RunStatus.COMPLETED:
        state.status, state.error = TryStatus.FAILED, answered.error
        return row
    state.scores = tuple(run_checks(case, answered.answer))
    if judge.needs_judge(case):
        state.status, state.answer = TryStatus.UNGRADED, answered.answer
    else:
        state.status = status_of(state.scores)
    return row


async def _judge(
    bench: Bench, gateway: Gateway, case: CaseContent, state: TryState, answer: Answer
) -> None:
    async def ask(request: Request) -> Reply:
        paid = await gateway.call(bench.judge, request, repeatable=True)
        state.grading_cost += paid.cost
        return paid.reply

    guidance = bench.run.grading.judge_instructions
    try:
        state.scores += tuple(
            await judge.grade(case, answer, ask, guidance, bench.judge.context_tokens)
        )
    except (judge.JudgeError, ProviderError) as error:
        state.status, state.error = TryStatus.INCOMPLETE, f"The judge gave no grade. {error}"
    else:
        state.status = status_of(state.scores)
        state.grading = digest(bench.judge.fingerprint, guidance, judge.PROMPT_VERSION)
    state.answer = None
