"""What the tries that a run lacks would cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, select

from llm.helpers import judge
from models.evals import EvalKind
from models.runs import Run
from rules.cases import CaseContent
from rules.conversation import RunSource
from rules.money import Price
from rules.pairs import CONFIRMING_TRIES
from rules.results import Grading
from services.evals.bench import Respondent
from services.evals.retrieval import Searcher
from services.runs import estimates
from services.runs.prepared import Prepared
from services.spending.caps import Account, rooms
from services.spending.gateway import Unpriced, price_of
from services.spending.profiles import Model
from services.work.transaction import Tx

ASSUMED_ANSWER_TOKENS = 250
ASSUMED_SHARE_ASKED_AGAIN = 0.25


@dataclass(slots=True)
class Pricing:
    sides: Sequence[Respondent]
    judge: Model | None
    grading: Grading
    usual_answer: int
    unpriced: Unpriced | None = None
    _likely: float = 0
    _at_most: int = 0

    def add(self, case: CaseContent, side: int, likely: float, at_most: int) -> None:
        """Count answers and their grading, `likely` times and at most `at_most` times."""
        self._count(case, self.sides[side], likely, at_most, asks=True)

    def add_grade(self, case: CaseContent, side: int) -> None:
        self._count(case, self.sides[side], 1, 1, asks=False)

    def add_case(self, case: CaseContent, kind: EvalKind, baseline_reused: bool) -> None:
        """A reused try still counts in `at_most`, since it may be too old by the start."""
        first = 2 if kind is EvalKind.STABILITY else 1
        again = CONFIRMING_TRIES if len(self.sides) > 1 else 0
        for side in range(len(self.sides)):
            asked = 0 if baseline_reused and side == 0 else first
            self.add(case, side, asked + again * ASSUMED_SHARE_ASKED_AGAIN, first + again)

    def total(self, tx: Tx, account: Account, capped: bool = False) -> Price:
        """Without a model's price, work is allowed only where no cap would have to be kept."""
        if self.unpriced and (capped or rooms(tx, account)):
            raise self.unpriced
        return Price(likely=round(self._likely), at_most=self._at_most)

    def _count(
        self, case: CaseContent, side: Respondent, likely: float, at_most: int, asks: bool
    ) -> None:
        try:
            prices = [self._answer(case, side)] if asks else []
            if self.judge and not isinstance(side, Searcher) and judge.needs_judge(case):
                prices.append(self._grade(case, side, self.judge))
        except Unpriced as unpriced:
            self.unpriced = unpriced
            return
        for price in prices:
            self._likely += price.likely * likely
            self._at_most += price.at_most * at_most

    def _answer(self, case: CaseContent, side: Respondent) -> Price:
        if isinstance(side, Searcher):
            return side.price(case)
        return estimates.price(side, case, self.usual_answer)

    def _grade(self, case: CaseContent, side: Prepared, model: Model) -> Price:
        most = side.candidate.spec.model_settings.max_tokens
        # What the tools gave is counted like more of the answer. Only an app's is not known.
        seen = estimates.result_tokens(side, case) if side.uses_tools else 0
        sizes = min(self.usual_answer, most), most + seen
        setting = self.grading.judge_instructions, model.context_tokens
        unknown = side.endpoint is not None
        return price_of(model, judge.workload(case, *sizes, *setting, uses_tools=unknown))


def usual_answer(tx: Tx, agent_id: str | None) -> int:
    """The mean length in tokens of the agent's latest test answers."""
    query = select(Run.output_tokens).where(Run.agent_id == agent_id, Run.source == RunSource.EVAL)
    lengths = [n for n in tx.db.exec(query.order_by(col(Run.id).desc()).limit(200)) if n]
    return sum(lengths) // len(lengths) + 1 if lengths else ASSUMED_ANSWER_TOKENS
