"""What a request to improve an agent, or to review its draft, would read, ask and cost."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from llm.helpers import Workload, improver, reviewer
from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.spending import Purpose
from models.suggestions import RequestKind
from rules.datasets import DatasetSettings
from rules.errors import invalid
from rules.evidence import Evidence, Signal, Syllabus
from rules.money import Price
from rules.permissions import Permission
from rules.scores import TryStatus
from rules.spec import MAX_INSTRUCTIONS, Candidate
from services.access.policy import require
from services.agents.drafts import changed
from services.datasets.catalogue import dataset_for
from services.evals.held_out import held_out_cases
from services.evals.planning import Plan, Selection
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.profiles import Model, load_model
from services.suggestions import training, trials
from services.suggestions.briefing import brief_for
from services.suggestions.checks import plan_against_draft
from services.suggestions.evidence import Item, conversations, has_problems, labelled, sample
from services.suggestions.queries import IMPROVE
from services.suggestions.reviews import lines_to_review, reviewed_version
from services.suggestions.sources import material_in
from services.suggestions.targets import target_of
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
    kind: RequestKind = RequestKind.IMPROVE
    session_id: str | None = None
    syllabus: Syllabus = field(default_factory=Syllabus)
    pinned: Sequence[Item] | None = None
    """A session's conversations, in place of the latest."""
    available: int = 0
    """How many there were when those were pinned."""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Outlook:
    agent: Agent
    dataset: Dataset | None
    model: Model
    guidance: str
    statistics: str
    evidence: list[Item]
    available: int
    to_ask: list[CaseRevision]
    training: Plan | None = None
    check: Plan | None = None
    trials: int = 0
    price: Price = field(default_factory=Price)

    @property
    def has_lessons(self) -> bool:
        return bool(self.to_ask) or has_problems(self.evidence)

    @property
    def model_names(self) -> set[str]:
        judge = self.dataset.settings.judge_model if self.dataset else None
        return {self.model.name, self.agent.draft.model, judge or self.agent.draft.model}


def estimate_request(tx: Tx, wish: Wish, held_out: Selection | None = None) -> Outlook:
    """It stores nothing, and is refused if the request is. A session names `held_out`."""
    whole = survey(tx, wish)
    if wish.kind is RequestKind.IMPROVE and not whole.has_lessons:
        raise invalid(
            "There is nothing to learn from: in the last 30 days no answer of this agent "
            "was rated down or failed, and no training question fails."
        )
    if whole.dataset and whole.to_ask:
        whole = replace(
            whole, training=training.plan_training(tx, whole.agent, whole.dataset, whole.to_ask)
        )
    if whole.dataset and wish.check:
        cases = held_out or held_out_cases(tx, whole.dataset, material_in(whole.evidence))
        whole = replace(whole, check=foreseen_check(tx, whole.agent, whole.dataset, cases))
    return _within_budget(tx, whole, wish)


def survey(tx: Tx, wish: Wish) -> Outlook:
    """All that there is to read and to ask, unpriced. A review reads the version's."""
    agent = require(tx, Agent, wish.agent_id, *IMPROVE, Permission.RUN)
    dataset = dataset_for(tx, agent, wish.dataset_id) if wish.check or wish.dataset_id else None
    settings = dataset.settings if dataset else DatasetSettings()
    improving = wish.kind is RequestKind.IMPROVE
    spec = agent.draft if improving else reviewed_version(tx, agent).spec
    graded = training.graded_answers(tx, agent, spec, wish.syllabus)
    talked, available = (
        conversations(tx, agent) if wish.pinned is None else (wish.pinned, wish.available)
    )
    return Outlook(
        agent,
        dataset,
        load_model(tx, settings.improver_model or agent.draft.model),
        "\n".join(filter(None, (wish.note, settings.improver_instructions))),
        training.statistics(graded, wish.syllabus),
        [*talked, *training.failures(tx, graded)],
        available + sum(each.status is TryStatus.FAILED for each in graded),
        training.unanswered(tx, dataset, graded, wish.syllabus) if dataset and improving else [],
    )


def foreseen_check(tx: Tx, agent: Agent, dataset: Dataset, cases: Selection) -> Plan:
    """The check of changes that are not written yet."""
    basis = target_of(tx, agent, dataset.id, agent.draft.model).basis
    return plan_against_draft(tx, agent, basis, _foreseen_candidate(agent), "suggestions", cases)


def _foreseen_candidate(agent: Agent) -> Candidate:
    longer = (agent.draft.instructions + ASSUMED_ADDITION)[:MAX_INSTRUCTIONS]
    return Candidate(spec=changed(agent.draft, {"instructions": longer}))


def _within_budget(tx: Tx, whole: Outlook, wish: Wish) -> Outlook:
    """Read as much of the evidence as the tightest cap covers, after the tests are paid.

    Changes are tried only where that fits beside reading all of it.
    """
    tests = sum((plan.price for plan in (whole.training, whole.check) if plan), Price())
    limits = _limits(tx, whole.agent, wish.budget, tests.likely)
    reading = _reading_price(tx, whole, wish)
    problems, room = len(whole.evidence), min(left - others for left, others, _ in limits)
    if reading(problems).likely * HEADROOM > room:
        problems = max(
            1, bisect_right(range(1, problems), room, key=lambda n: reading(n).likely * HEADROOM)
        )
    price = reading(problems)
    # A session refuses what does not fit its budget when the step is started, and shows the price.
    for left, others, name in limits[bool(wish.session_id) :]:
        caps.require_fit(price.likely + others, left, name)
    total, tried = price + tests, _with_trials(tx, whole, wish)
    if tried and tried.price.likely * HEADROOM <= room:
        whole, total = tried, tried.price + tests
    if wish.budget is not None and wish.session_id is None:
        total = Price(likely=total.likely, at_most=min(total.at_most, wish.budget))
    return replace(whole, evidence=labelled(sample(whole.evidence, problems)), price=total)


def _with_trials(tx: Tx, whole: Outlook, wish: Wish) -> Outlook | None:
    """With the price of reading everything, and of trying and revising the changes."""
    may_fail = whole.to_ask or any(item.case_id for item in whole.evidence)
    if not (wish.kind is RequestKind.IMPROVE and whole.dataset and may_fail):
        return None
    tried, candidate = replace(whole, trials=trials.MOST_TRIALS), _foreseen_candidate(whole.agent)
    asking = trials.foreseen_price(tx, whole.agent, whole.dataset, candidate, wish.syllabus)
    return replace(tried, price=_reading_price(tx, tried, wish)(len(whole.evidence)) + asking)


def _reading_price(tx: Tx, whole: Outlook, wish: Wish) -> Callable[[int], Price]:
    """The price of reading so many problems. Half of the questions still to ask likely fail."""
    workload = _workload(tx, whole, wish)
    foreseen = [_foreseen(number, case) for number, case in enumerate(whole.to_ask)]

    def reading(problems: int) -> Price:
        evidence = [item.evidence for item in labelled(sample(whole.evidence, problems))]
        likely = price_of(whole.model, workload(evidence + foreseen[::2])).likely
        return Price(
            likely=likely, at_most=price_of(whole.model, workload(evidence + foreseen)).at_most
        )

    return reading


def _workload(tx: Tx, whole: Outlook, wish: Wish) -> Callable[[list[Evidence]], Workload]:
    agent = whole.agent
    brief = brief_for(
        tx, agent, agent.draft, whole.model, wish.syllabus, whole.statistics, whole.guidance
    )
    if wish.kind is RequestKind.IMPROVE:
        return lambda evidence: improver.workload(
            replace(brief, evidence=evidence, trials=whole.trials)
        )
    lines = lines_to_review(reviewed_version(tx, agent).spec, agent.draft)
    return lambda evidence: reviewer.workload(replace(brief, evidence=evidence), lines)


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
