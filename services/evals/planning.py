"""What an eval run would ask, and what that would cost. Planning stores nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlmodel import col, select

from llm import tokens
from llm.helpers import Calls, Workload, judge
from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.evals import EvalKind, Exclusion
from models.runs import Run
from models.spending import Purpose
from rules.cases import CaseContent
from rules.conversation import RunSource
from rules.errors import invalid
from rules.grading import with_checks
from rules.money import Price
from rules.pairs import CONFIRMING_TRIES, TRIES
from rules.permissions import Permission
from rules.results import Grading
from rules.spec import Candidate
from rules.values import digest
from services.access.policy import require
from services.agents.versions import draft_name, latest_version, spec_at
from services.datasets.queries import each_case
from services.runs.runner import Prepared, first_request, prepare
from services.spending.caps import Account
from services.spending.gateway import price_of
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx

ASSUMED_ANSWER_TOKENS = 250
ASSUMED_SHARE_ASKED_AGAIN = 0.25

Selection = Iterable[tuple[CaseRevision, Exclusion | None]]


@dataclass(frozen=True, slots=True)
class SidePlan:
    name: str
    candidate: Candidate


@dataclass(frozen=True, slots=True)
class Plan:
    agent: Agent
    dataset: Dataset
    kind: EvalKind
    sides: list[SidePlan]
    fingerprints: list[str]
    grading: Grading
    cases: list[tuple[str, Exclusion | None]]
    """Revision ids, each with the reason why it is left out, if it is."""
    asked: int
    price: Price
    dataset_version: int

    @property
    def account(self) -> Account:
        return Account(self.agent.organisation_id, self.agent.id, Purpose.EVALS)


def plan_ordinary(tx: Tx, dataset_id: str, compare: bool, version: int | None = None) -> Plan:
    """Every case, on the draft or a version. With `compare`, beside the last version."""
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW, Permission.RUN)
    agent = require(tx, Agent, dataset.agent_id, Permission.VIEW, Permission.RUN)
    sides = [version_side(tx, agent, version)]
    if compare:
        latest = latest_version(tx, agent)
        if latest is None:
            raise invalid(f"The agent '{agent.name}' has no published version to compare with.")
        sides.insert(0, SidePlan(f"v{latest.number}", Candidate(spec=latest.spec)))
    planned = plan(tx, agent, dataset, EvalKind.ORDINARY, sides)
    if not planned.asked:
        raise invalid(f"The dataset '{dataset.name}' has no cases.")
    return planned


def version_side(tx: Tx, agent: Agent, version: int | None) -> SidePlan:
    """A published version as a side, or without a number the draft."""
    name = draft_name(tx, agent) if version is None else f"v{version}"
    return SidePlan(name, Candidate(spec=spec_at(tx, agent.id, version)))


def grading_of(dataset: Dataset, agent_model: str) -> Grading:
    """How the dataset grades today. Keep it to pin a later run to it."""
    settings = dataset.settings
    return Grading(
        checks=settings.checks,
        judge_model=settings.judge_model or agent_model,
        judge_instructions=settings.judge_instructions,
    )


def plan(
    tx: Tx,
    agent: Agent,
    dataset: Dataset,
    kind: EvalKind,
    sides: list[SidePlan],
    cases: Selection | None = None,
    *,
    dataset_version: int | None = None,
    grading: Grading | None = None,
) -> Plan:
    """The agent and the dataset were fetched with the right to run them.

    The baseline is the first side. Without `cases`, it asks all of the dataset's version.
    """
    version = dataset.version if dataset_version is None else dataset_version
    grading = grading or grading_of(dataset, sides[0].candidate.spec.model)
    if cases is None:
        cases = ((revision, None) for _, revision in each_case(tx, dataset, version=version))
    prepared = [prepare(tx, side.candidate) for side in sides]
    pricing = _Pricing(
        prepared, load_model(tx, grading.judge_model), grading, _usual_answer(tx, agent)
    )
    listed = []
    for revision, exclusion in cases:
        listed.append((revision.id, exclusion))
        if exclusion is None:
            pricing.add(with_checks(revision.content, grading.checks))
    fingerprints = [side_fingerprint(each) for each in prepared]
    return Plan(
        agent,
        dataset,
        kind,
        sides,
        fingerprints,
        grading,
        listed,
        pricing.cases,
        pricing.total(),
        version,
    )


def side_fingerprint(prepared: Prepared) -> str:
    return digest(prepared.candidate.stored(), prepared.model.fingerprint)


@dataclass(slots=True)
class _Pricing:
    sides: list[Prepared]
    judge: Model
    grading: Grading
    usual_answer: int
    cases: int = 0
    likely: int = 0
    at_most: int = 0

    def add(self, case: CaseContent) -> None:
        self.cases += 1
        for side in self.sides:
            request = first_request(side, case)
            most = request.settings.max_tokens
            usual = min(self.usual_answer, most)
            likely = Calls(1, tokens.of_request(request, tokens.likely), usual)
            at_most = Calls(1, tokens.of_request(request, tokens.at_most), most)
            self._count(side.model, Workload((likely,), (at_most,)))
            if judge.needs_judge(case):
                guidance, context = self.grading.judge_instructions, self.judge.context_tokens
                self._count(
                    self.judge,
                    judge.workload(case, usual, most, guidance, context, uses_tools=False),
                )

    def total(self) -> Price:
        if len(self.sides) == 1:
            return Price(likely=self.likely, at_most=self.at_most)
        again = round(self.likely * CONFIRMING_TRIES * ASSUMED_SHARE_ASKED_AGAIN)
        return Price(likely=self.likely + again, at_most=self.at_most * TRIES)

    def _count(self, model: Model, workload: Workload) -> None:
        price = price_of(model, workload)
        self.likely += price.likely
        self.at_most += price.at_most


def _usual_answer(tx: Tx, agent: Agent) -> int:
    """The mean length in tokens of the agent's latest test answers."""
    query = select(Run.output_tokens).where(Run.agent_id == agent.id, Run.source == RunSource.EVAL)
    lengths = [n for n in tx.db.exec(query.order_by(col(Run.id).desc()).limit(200)) if n]
    return sum(lengths) // len(lengths) + 1 if lengths else ASSUMED_ANSWER_TOKENS
