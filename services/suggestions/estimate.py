"""What a request to improve an agent would read, ask and cost. It stores nothing."""

from bisect import bisect_right
from dataclasses import dataclass, replace

from llm.helpers import improver
from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.spending import Purpose
from rules.errors import invalid
from rules.evidence import Evidence, Signal
from rules.money import Price
from rules.permissions import Permission
from rules.scores import TryStatus
from rules.spec import MAX_INSTRUCTIONS
from services.access.policy import require
from services.datasets.catalogue import dataset_for
from services.evals.planning import Plan
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.profiles import Model, load_model
from services.suggestions import training
from services.suggestions.checks import plan_against_draft
from services.suggestions.evidence import Item, conversations, has_problems, labelled, sample
from services.suggestions.proposals import dismissed
from services.suggestions.queries import IMPROVE
from services.suggestions.sources import material_in
from services.work.transaction import Tx

HEADROOM = 2
"""A sample is sized so that it still fits at this multiple of its likely cost."""
ASSUMED_ADDITION = "x" * 2000
ASSUMED_ANSWER = "x" * 1000


@dataclass(frozen=True, slots=True)
class Wish:
    agent_id: str
    dataset_id: str | None = None
    check: bool = True
    """Whether to measure the suggestions afterwards. That needs a dataset."""
    budget: int | None = None


@dataclass(frozen=True, slots=True)
class Outlook:
    agent: Agent
    dataset: Dataset | None
    model: Model
    guidance: str
    evidence: list[Item]
    available: int
    statistics: str
    training: Plan | None
    check: Plan | None
    price: Price

    @property
    def model_names(self) -> set[str]:
        judge = self.dataset.settings.judge_model if self.dataset else None
        return {self.model.name, self.agent.draft.model, judge or self.agent.draft.model}


def estimate_improvement(tx: Tx, wish: Wish) -> Outlook:
    agent = require(tx, Agent, wish.agent_id, *IMPROVE, Permission.RUN)
    dataset = dataset_for(tx, agent, wish.dataset_id) if wish.check or wish.dataset_id else None
    model = load_model(tx, (dataset and dataset.settings.improver_model) or agent.draft.model)
    graded = training.graded_answers(tx, agent, agent.draft)
    to_ask = training.unanswered(tx, dataset, graded) if dataset else []
    talked, available = conversations(tx, agent)
    whole = Outlook(
        agent,
        dataset,
        model,
        dataset.settings.improver_instructions if dataset else "",
        [*talked, *training.failures(tx, graded)],
        available + sum(each.status is TryStatus.FAILED for each in graded),
        training.statistics(graded),
        training.plan_training(tx, agent, dataset, to_ask) if dataset and to_ask else None,
        None,
        Price(),
    )
    if not to_ask and not has_problems(whole.evidence):
        raise invalid(
            f"There is nothing to learn from: in the last 30 days no answer of '{agent.name}' was "
            "rated down or failed, and no training question fails."
        )
    return _within_budget(tx, _with_check(tx, whole) if wish.check else whole, wish.budget, to_ask)


def _brief(tx: Tx, outlook: Outlook, evidence: list[Evidence]) -> improver.Brief:
    return improver.Brief(
        outlook.agent.draft.instructions,
        evidence,
        outlook.model.context_tokens,
        outlook.statistics,
        dismissed(tx, outlook.agent),
        outlook.guidance,
    )


def _with_check(tx: Tx, outlook: Outlook) -> Outlook:
    assert outlook.dataset
    agent, material = outlook.agent, material_in(outlook.evidence)
    longer = (agent.draft.instructions + ASSUMED_ADDITION)[:MAX_INSTRUCTIONS]
    check = plan_against_draft(tx, agent, outlook.dataset, longer, "suggestions", material)
    return replace(outlook, check=check)


def _within_budget(
    tx: Tx, whole: Outlook, budget: int | None, to_ask: list[CaseRevision]
) -> Outlook:
    """Read as much of the evidence as the tightest cap covers, after the tests are paid."""
    tests = sum((plan.price for plan in (whole.training, whole.check) if plan), Price())
    limits = _limits(tx, whole.agent, budget, tests.likely)
    foreseen = [_foreseen(number, case) for number, case in enumerate(to_ask)]

    def reading(problems: int) -> Price:
        evidence = [item.evidence for item in labelled(sample(whole.evidence, problems))]
        likely = price_of(
            whole.model, improver.workload(_brief(tx, whole, evidence + foreseen[::2]))
        )
        most = price_of(whole.model, improver.workload(_brief(tx, whole, evidence + foreseen)))
        return Price(likely=likely.likely, at_most=most.at_most)

    problems = len(whole.evidence)
    room = min(left - others for left, others, _ in limits)
    if reading(problems).likely * HEADROOM > room:
        problems = max(
            1, bisect_right(range(1, problems), room, key=lambda n: reading(n).likely * HEADROOM)
        )
    price = reading(problems)
    for left, others, name in limits:
        caps.require_fit(price.likely + others, left, name)
    total = price + tests
    capped = Price(
        likely=total.likely, at_most=min(total.at_most, total.at_most if budget is None else budget)
    )
    return replace(whole, evidence=labelled(sample(whole.evidence, problems)), price=capped)


def _limits(tx: Tx, agent: Agent, budget: int | None, tests: int) -> list[tuple[int, int, str]]:
    """For each cap: what it leaves, what the tests take of that, and its name."""
    rooms = caps.rooms(tx, caps.Account(agent.organisation_id, agent.id, Purpose.IMPROVEMENT))
    assistant = caps.assistant_key(agent.id)
    limits = [
        (room.left, 0 if room.cap.key == assistant else tests, room.cap.name) for room in rooms
    ]
    return limits if budget is None else [(budget, tests, "the budget for this work"), *limits]


def _foreseen(number: int, case: CaseRevision) -> Evidence:
    """A training question as it would be read if its answer failed."""
    return Evidence(
        label=f"Test question {number}",
        signal=Signal.FAILED_CASE,
        question=case.content.input,
        history=case.content.history,
        answer=ASSUMED_ANSWER,
        expected=case.content.reference_answer,
    )
