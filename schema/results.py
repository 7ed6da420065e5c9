"""What each case of an eval run came to."""

import strawberry

from models import evals as rows
from rules.pairs import Outcome
from rules.scores import TryStatus
from schema.cases import Case
from schema.context import Info
from schema.runs import Run
from schema.views import View, enum, field, resolved
from services.datasets.queries import revisions_by_id
from services.evals.queries import tries_by_case
from services.runs.queries import runs_by_id

enum(TryStatus, "How a try ended. The last two are undecided.")
enum(Outcome, "What the tries of two sides say about a case.", "CaseOutcome")
enum(rows.Exclusion, "Why a held-out case is left out of a check.")


@strawberry.type(description="The grade of one check or criterion.")
class Score:
    name: str = field("The check or criterion.")
    passed: bool = field("Whether it was met.")
    reason: str = field("Why.")
    value: float | None = field("A measure, where it has one.")
    optional: bool = field("Whether failing it only asks for a review.")
    judged: bool = field("Whether the judge gave it.")
    unsure: bool = field("Whether the judge was unsure.")
    quotes: list[str] = field("The judge's quotes that were found in the answer.")


@strawberry.type(description="One answer to a case, with its grades.")
class Try(View[rows.Try]):
    side: int = field("The number of the side that answered.")
    number: int = field("0 for the first try; 1 and 2 confirm it.")
    status: TryStatus = field("How it ended.")
    scores: list[Score] = field("Its grades.")
    error: str | None = field("Why it has no answer or no grade.")

    @resolved("The answer.")
    async def run(self, info: Info) -> Run | None:
        return Run.maybe(await info.context.find(runs_by_id, self.row.run_id or ""))


@strawberry.type(description="One case in an eval run.")
class CaseResult(View[rows.EvalCase]):
    position: int = field("Its place in the run, from 0.")
    exclusion: rows.Exclusion | None = field("Why it was not asked.")
    outcome: Outcome | None = field("What the comparison made of it.")

    @resolved("The case as it was asked.")
    async def case(self, info: Info) -> Case:
        return Case.of(await info.context.load(revisions_by_id, self.row.revision_id))

    @resolved("Its tries, by side.")
    async def tries(self, info: Info) -> list[Try]:
        key = (self.row.eval_run_id, self.row.position)
        return [Try.of(each) for each in await info.context.load(tries_by_case, key)]
