"""Everything that the tries of one eval run share."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from llm.call import client_for
from llm.helpers import judge
from llm.messages import ProviderError
from models.datasets import Dataset
from models.evals import EvalRun
from rules.cases import CaseContent
from rules.errors import conflict
from rules.results import Grading
from rules.values import digest
from services.evals.queries import require_may_run, sides_of
from services.evals.retrieval import Searcher, searcher_for
from services.runs import runner
from services.runs.answering import Isolation
from services.runs.prepared import Prepared, prepare
from services.runs.transcript import Answered, Transcript
from services.spending.gateway import Gateway
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx

Respondent = Prepared | Searcher


@dataclass(frozen=True, slots=True)
class Bench:
    run: EvalRun
    sides: list[Respondent]
    judge: Model | None
    grader: str | None

    async def ask(
        self,
        side: int,
        case: CaseContent,
        gateway: Gateway,
        so_far: Transcript,
        save: Callable[[], None],
    ) -> Answered:
        respondent = self.sides[side]
        if isinstance(respondent, Searcher):
            return await respondent.answer(case, gateway)
        # A draft that is searched for one check alone must not be stored.
        temporary = respondent.candidate.extra_documents
        isolation = Isolation(case.recording) if temporary else Isolation(case.recording, save)
        return await runner.answer(respondent, case, gateway, isolation, so_far)

    async def warm(self) -> None:
        """Load libraries and local models now, so that no case's time includes that."""
        for side in self.sides:
            if isinstance(side, Searcher):
                await side.warm()
            elif side.candidate.spec.endpoint is None:
                with contextlib.suppress(ProviderError):  # The first call will report it.
                    await client_for(side.model.connection)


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


def respondents(tx: Tx, run: EvalRun) -> list[Respondent]:
    dataset = tx.db.get_one(Dataset, run.dataset_id)
    return [
        prepare(tx, side.candidate) if side.candidate else searcher_for(tx, dataset)
        for side in sides_of(tx, run)
    ]


def judge_of(tx: Tx, grading: Grading) -> Model | None:
    return load_model(tx, grading.judge_model) if grading.judge_model else None


def grader_of(model: Model | None, grading: Grading) -> str | None:
    """The fingerprint of the judge's configuration."""
    if model is None:
        return None
    return digest(model.fingerprint, grading.judge_instructions, judge.PROMPT_VERSION)
