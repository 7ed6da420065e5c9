"""Tries a request's changes on a few training cases, before anyone sees them.

A trial is an eval run. The improver's job ends when it needs one, and starts anew after it,
when its stored replies bring it to the same place at no cost.
"""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from sqlmodel import col, select

from llm.helpers.improver import Trial
from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.evals import EvalKind, EvalRun, Side
from models.runs import Run
from models.suggestions import HelperRequest
from rules.anchoring import Unusable
from rules.changes.applying import candidate_with
from rules.changes.kinds import Change
from rules.changes.vetting import Desk, vet
from rules.errors import Refusal
from rules.evidence import AnyProposal, Evidence, Signal, Syllabus
from rules.money import Price
from rules.scores import TryStatus
from rules.spec import Candidate
from services.evals.planning import Plan, SidePlan, plan
from services.spending import caps
from services.suggestions import training
from services.suggestions.catalogue import catalogue_of
from services.suggestions.evidence import Item, evidence_of
from services.suggestions.sources import record_sources, sources_of
from services.suggestions.training import Graded
from services.work.transaction import Tx

MOST_TRIALS = 3
_FAILED, _PASSED = 10, 6
SIDE = "trial"


class Untried(Exception):
    """The improver cannot go on until this trial has been made."""

    def __init__(self, planned: Plan) -> None:
        self.planned = planned


def foreseen_price(
    tx: Tx, agent: Agent, dataset: Dataset, candidate: Candidate, syllabus: Syllabus
) -> Price:
    """Which cases fail is not known yet, so the first stand for them. One revision is likely."""
    cases = list(islice(training.taught_cases(tx, dataset, syllabus), _FAILED + _PASSED))
    once = _plan(tx, agent, dataset, candidate, cases).price
    return Price(likely=2 * once.likely, at_most=MOST_TRIALS * once.at_most)


def outcome(tx: Tx, request_id: str, proposals: Sequence[AnyProposal]) -> Trial | None:
    """Raises `Untried` if it is yet to be made. None if it cannot be."""
    request = tx.db.get_one(HelperRequest, request_id)
    agent, read = tx.db.get_one(Agent, request.agent_id), sources_of(tx, request.id)
    failed, passed = _cases(tx, request, agent, read)
    with contextlib.suppress(Refusal):  # The test says what is wrong with such a candidate.
        if failed and (changes := _usable(tx, request, proposals, read)):
            candidate = candidate_with(request.base, changes)
            made = _made(tx, request)
            if run_id := next((id for id, tried in made if tried == candidate), None):
                graded = training.graded_answers(tx, agent, candidate.spec, request.syllabus)
                return _compared(tx, [g for g in graded if g.eval_run_id == run_id], read, passed)
            if len(made) < request.trials:
                raise Untried(_affordable(tx, request, agent, candidate, [*failed, *passed]))
    return None


def runs_of(tx: Tx, request_ids: Collection[str]) -> list[str]:
    """The trials that these requests made."""
    query = select(EvalRun.id).join(Side).where(Side.name == SIDE)
    return list(tx.db.exec(query.where(col(EvalRun.parent_id).in_(request_ids))))


def record_cases(tx: Tx, request: HelperRequest) -> None:
    """The cases that had passed helped to choose the wording, so no test may count them."""
    if _made(tx, request):
        agent, read = tx.db.get_one(Agent, request.agent_id), sources_of(tx, request.id)
        _, passed = _cases(tx, request, agent, read)
        record_sources(tx, request.id, [*read, *(_as_source(tx, each) for each in passed)])


def _as_source(tx: Tx, graded: Graded) -> Item:
    evidence = evidence_of(tx.db.get_one(Run, graded.run_id), Signal.RATED_UP, [])
    return Item(graded.run_id, evidence, graded.case_id)


def _cases(
    tx: Tx, request: HelperRequest, agent: Agent, read: list[Item]
) -> tuple[list[Graded], list[Graded]]:
    """Failed cases that were read, and passed ones. The same every time."""
    graded = training.graded_answers(tx, agent, request.base, request.syllabus)
    own = sorted(
        (g for g in graded if g.dataset_id == request.dataset_id), key=lambda g: g.case.input
    )
    known = {item.case_id for item in read}
    failed = [g for g in own if g.status is TryStatus.FAILED and g.case_id in known]
    passed = [g for g in own if g.status is TryStatus.PASSED and g.case_id not in known]
    return _varied(failed)[:_FAILED], _varied(passed)[:_PASSED]


def _varied(graded: list[Graded]) -> list[Graded]:
    """Cases with other tags or checks come before more of the same."""
    kinds: dict[str, list[Graded]] = {}
    for each in graded:
        kind = each.case.model_dump_json(include={"tags", "checks", "expected_tool_calls"})
        kinds.setdefault(kind, []).append(each)
    return [each for turn in zip_longest(*kinds.values()) for each in turn if each]


def _usable(
    tx: Tx, request: HelperRequest, proposals: Sequence[AnyProposal], read: list[Item]
) -> list[Change]:
    """What could not become a suggestion does not reach the agent either."""
    desk = Desk(request.base, catalogue_of(tx, request.base), [i.evidence for i in read], ())
    changes = []
    for order, proposal in enumerate(proposals):
        with contextlib.suppress(Unusable):
            changes.append(vet(desk, proposal, order).change)
    return changes


def _made(tx: Tx, request: HelperRequest) -> list[tuple[str, Candidate | None]]:
    query = select(EvalRun.id, col(Side.candidate)).join(Side)
    own = (EvalRun.agent_id == request.agent_id, EvalRun.parent_id == request.id)
    return list(tx.db.exec(query.where(*own, Side.name == SIDE)))


def _affordable(
    tx: Tx, request: HelperRequest, agent: Agent, candidate: Candidate, cases: list[Graded]
) -> Plan:
    revisions = [tx.db.get_one(CaseRevision, each.revision_id) for each in cases]
    planned = _plan(tx, agent, tx.db.get_one(Dataset, cases[0].dataset_id), candidate, revisions)
    caps.require_room(tx, replace(planned.account, budget_id=request.id), planned.price.likely)
    return planned


def _plan(
    tx: Tx, agent: Agent, dataset: Dataset, candidate: Candidate, cases: list[CaseRevision]
) -> Plan:
    sides = [SidePlan(SIDE, candidate)]
    return plan(tx, agent, dataset, EvalKind.TRAINING, sides, ((case, None) for case in cases))


def _compared(tx: Tx, graded: list[Graded], read: list[Item], passed: list[Graded]) -> Trial | None:
    labels = {item.case_id: item.evidence.label for item in read if item.case_id}
    right = {each.case_id for each in graded if each.status is TryStatus.PASSED}
    wrong: dict[str | None, Evidence] = {
        i.case_id: i.evidence for i in training.failures(tx, graded)
    }
    trial = Trial(
        fixed=frozenset(labels[case] for case in right & labels.keys()),
        failing=[wrong[c].model_copy(update={"label": labels[c]}) for c in labels if c in wrong],
        broken=[wrong[each.case_id] for each in passed if each.case_id in wrong],
        kept=sum(each.case_id in right for each in passed),
    )
    return trial if graded else None
