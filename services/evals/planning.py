"""What an eval run would ask, and what that would cost. Planning stores nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.evals import EvalKind, EvalRun, Exclusion
from models.spending import Purpose
from rules.errors import invalid
from rules.flaws import Flaws
from rules.grading import with_checks
from rules.money import Price
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.results import Grading
from rules.spec import Candidate, Spec
from services.access.policy import require
from services.agents.versions import draft_name, latest_version, spec_at
from services.datasets.queries import each_case
from services.evals import reuse
from services.evals.bench import grader_of, judge_of
from services.evals.pricing import Pricing, usual_answer
from services.evals.queries import list_eval_runs, sides_of
from services.evals.retrieval import searcher_for
from services.runs.prepared import Prepared, prepare
from services.spending.caps import Account
from services.work.transaction import Tx

MAX_MODELS = 8

Selection = Iterable[tuple[CaseRevision, Exclusion | None]]


@dataclass(frozen=True, slots=True)
class SidePlan:
    name: str
    candidate: Candidate | None
    """None for a knowledge base."""


@dataclass(frozen=True, slots=True)
class Plan:
    dataset: Dataset
    dataset_version: int
    kind: EvalKind
    sides: list[SidePlan]
    fingerprints: list[str]
    grading: Grading
    cases: list[tuple[str, Exclusion | None]]
    """Revision ids, each with the reason why it is left out, if it is."""
    asked: int
    price: Price
    priced: bool
    """If not, `price` leaves out a model whose price nobody knows."""
    source: reuse.Source | None
    reused: int
    warnings: list[str]
    """What about its cases will spoil the result."""

    @property
    def account(self) -> Account:
        return _account(self.dataset)

    @property
    def model_names(self) -> set[str]:
        judges = {self.grading.judge_model} if self.grading.judge_model else set()
        return judges | {side.candidate.spec.model for side in self.sides if side.candidate}


@dataclass(frozen=True, slots=True)
class Wish:
    """A run that a person asks for, on the draft or a `version`."""

    version: int | None = None
    compare: bool = False
    """Beside the last published version."""
    models: Sequence[str] = ()
    """Beside the same spec on each of these model profiles."""
    stability: bool = False
    fresh: bool = False


def plan_ordinary(tx: Tx, dataset_id: str, wish: Wish, cases: Selection | None = None) -> Plan:
    if wish.compare + bool(wish.models) + wish.stability > 1:
        raise invalid("A run compares with a version, or compares models, or measures stability.")
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW, Permission.RUN)
    if dataset.agent_id is None:
        planned = _plan_retrieval(tx, dataset, wish, cases)
    else:
        agent = require(tx, Agent, dataset.agent_id, Permission.VIEW, Permission.RUN)
        kind = EvalKind.STABILITY if wish.stability else EvalKind.ORDINARY
        planned = plan(tx, agent, dataset, kind, _sides(tx, agent, wish), cases, fresh=wish.fresh)
    if cases is None and not planned.asked:
        raise invalid(f"The dataset '{dataset.name}' has no cases.")
    return planned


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
    fresh: bool = False,
) -> Plan:
    """The agent and the dataset were fetched with the right to run them.

    The baseline is the first side. Without `cases`, it asks all of the dataset's version.
    """
    version = dataset.version if dataset_version is None else dataset_version
    prepared = [prepare(tx, side.candidate) for side in sides if side.candidate]
    grading = grading or grading_of(dataset, prepared[0].candidate.spec.model)
    pricing = Pricing(prepared, judge_of(tx, grading), grading, usual_answer(tx, agent.id))
    sources = {} if fresh else _sources(tx, dataset, prepared, pricing)
    return _assemble(tx, dataset, version, kind, sides, pricing, cases, sources)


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


def matches_plan(tx: Tx, run: EvalRun, plan: Plan) -> bool:
    """Whether resuming the run gives the result that starting this plan would."""
    asked = (run.kind, run.dataset_id, run.dataset_version, run.grading, run.case_count)
    return (
        run.status is not WorkStatus.CANCELLED
        and asked == (plan.kind, plan.dataset.id, plan.dataset_version, plan.grading, plan.asked)
        and [side.fingerprint for side in sides_of(tx, run)] == plan.fingerprints
    )


def find_earlier(tx: Tx, plan: Plan) -> EvalRun | None:
    """The latest run of its own that does what this plan would."""
    recent = list_eval_runs(tx, dataset_id=plan.dataset.id).page(tx).items
    return next((r for r in recent if not r.parent_id and matches_plan(tx, r, plan)), None)


def _plan_retrieval(tx: Tx, dataset: Dataset, wish: Wish, cases: Selection | None) -> Plan:
    if wish != Wish(fresh=wish.fresh):
        raise invalid("A knowledge base has no versions or models to choose: its cases run once.")
    searcher = searcher_for(tx, dataset)
    pricing = Pricing(
        [searcher], None, Grading(checks=dataset.settings.checks, judge_model=None), 0
    )
    sides = [SidePlan(searcher.name, None)]
    return _assemble(tx, dataset, dataset.version, EvalKind.ORDINARY, sides, pricing, cases, {})


def _assemble(
    tx: Tx,
    dataset: Dataset,
    version: int,
    kind: EvalKind,
    sides: list[SidePlan],
    pricing: Pricing,
    cases: Selection | None,
    sources: dict[reuse.Source, set[str]],
) -> Plan:
    if cases is None:
        cases = ((revision, None) for _, revision in each_case(tx, dataset, version=version))
    if sources:
        cases = list(cases)
    wanted = {revision.id for revision, left_out in cases if not left_out} if sources else set()
    source = max(sources, key=lambda each: len(sources[each] & wanted), default=None)
    supplied = sources[source] & wanted if source else set()
    listed, flaws = [], Flaws.of(side.candidate for side in sides)
    for revision, exclusion in cases:
        listed.append((revision.id, exclusion))
        if exclusion is None:
            case = with_checks(revision.content, pricing.grading.checks)
            pricing.add_case(case, kind, revision.id in supplied)
            flaws.add(case)
    capped = kind in (EvalKind.TRAINING, EvalKind.CHECK)
    return Plan(
        dataset=dataset,
        dataset_version=version,
        kind=kind,
        sides=sides,
        fingerprints=[side.fingerprint for side in pricing.sides],
        grading=pricing.grading,
        cases=listed,
        asked=sum(exclusion is None for _, exclusion in listed),
        price=pricing.total(tx, _account(dataset), capped),
        priced=not pricing.unpriced,
        source=source if supplied else None,
        reused=len(supplied),
        warnings=flaws.warnings(),
    )


def _sources(
    tx: Tx, dataset: Dataset, sides: list[Prepared], pricing: Pricing
) -> dict[reuse.Source, set[str]]:
    if len(sides) < 2 or not sides[0].reusable:
        return {}
    grader = grader_of(pricing.judge, pricing.grading)
    return reuse.find_sources(tx, dataset.id, sides[0].fingerprint, pricing.grading, grader)


def _sides(tx: Tx, agent: Agent, wish: Wish) -> list[SidePlan]:
    own = version_side(tx, agent, wish.version)
    if wish.models:
        return _on_models(own.name, spec_at(tx, agent.id, wish.version), wish.models)
    if not wish.compare:
        return [own]
    latest = latest_version(tx, agent)
    if latest is None:
        raise invalid(
            f"The agent '{agent.name}' has no published version to compare with. Publish it first."
        )
    again = own.name == f"v{latest.number}"
    named = SidePlan(f"{own.name} again", own.candidate) if again else own
    return [version_side(tx, agent, latest.number), named]


def _on_models(side: str, spec: Spec, models: Sequence[str]) -> list[SidePlan]:
    names = list(dict.fromkeys((spec.model, *models)))
    if not 2 <= len(names) <= MAX_MODELS:
        raise invalid(f"Name 1 to {MAX_MODELS - 1} models other than '{spec.model}'.", "models")
    return [
        SidePlan(f"{side} on {name}", Candidate(spec=spec.model_copy(update={"model": name})))
        for name in names
    ]


def _account(dataset: Dataset) -> Account:
    return Account(dataset.organisation_id, dataset.agent_id, Purpose.EVALS)
