"""Everything that the tries of one eval run share."""

from dataclasses import dataclass

from llm.helpers import judge
from models.evals import EvalRun
from rules.cases import CaseContent
from rules.errors import conflict
from rules.results import Grading
from rules.values import digest
from services.evals.queries import require_may_run, sides_of
from services.runs import runner
from services.spending.gateway import Gateway
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Bench:
    run: EvalRun
    sides: list[runner.Prepared]
    judge: Model | None
    grader: str | None

    async def ask(self, side: int, case: CaseContent, gateway: Gateway) -> runner.Answered:
        return await runner.answer(
            self.sides[side], case, gateway, runner.Isolation(case.recording)
        )


def load_bench(tx: Tx, eval_run_id: str, answering: bool = True) -> Bench:
    """Refused if a side would no longer answer as it did when the run began."""
    run = tx.db.get_one(EvalRun, eval_run_id)
    require_may_run(tx, run)
    prepared = respondents(tx, run) if answering else []
    pinned = [side.fingerprint for side in sides_of(tx, run)]
    if answering and [each.fingerprint for each in prepared] != pinned:
        raise conflict(
            "The model, a skill, a context file or a knowledge base was changed since this run "
            "began. Start a new run."
        )
    model = judge_of(tx, run.grading)
    return Bench(run, prepared, model, grader_of(model, run.grading))


def respondents(tx: Tx, run: EvalRun) -> list[runner.Prepared]:
    return [runner.prepare(tx, side.candidate) for side in sides_of(tx, run)]


def judge_of(tx: Tx, grading: Grading) -> Model | None:
    return load_model(tx, grading.judge_model) if grading.judge_model else None


def grader_of(model: Model | None, grading: Grading) -> str | None:
    """The fingerprint of the judge's configuration."""
    if model is None:
        return None
    return digest(model.fingerprint, grading.judge_instructions, judge.PROMPT_VERSION)
