"""Reading eval runs and their results."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.datasets import Case, CaseRevision, Dataset
from models.evals import COUNTED_STATUS, ITS_CASE, EvalCase, EvalRun, Side, Try
from models.knowledge import Document, KnowledgeBase
from rules.errors import forbidden, not_found
from rules.pairs import Outcome
from rules.permissions import Permission
from rules.scores import TryStatus
from services.access.policy import permitted_ids, require
from services.datasets.browsing import CaseFilter, matching_ids
from services.knowledge.documents import readable
from services.work.paging import Listing
from services.work.snapshots import snapshots
from services.work.transaction import Tx, chunks


def eval_runs_by_id(tx: Tx, ids: list[str]) -> dict[str, EvalRun]:
    return {
        run.id: run for run in tx.db.exec(readable_eval_runs(tx).where(col(EvalRun.id).in_(ids)))
    }


def require_eval_run(tx: Tx, eval_run_id: str) -> EvalRun:
    if run := eval_runs_by_id(tx, [eval_run_id]).get(eval_run_id):
        return run
    raise not_found("The eval run")


def require_may_run(tx: Tx, run: EvalRun) -> None:
    require(tx, Dataset, run.dataset_id, Permission.RUN)
    _require_on_target(tx, run, Permission.RUN)


def require_controlled(tx: Tx, eval_run_id: str) -> EvalRun:
    """Another's run is steered only by those who may edit what it tests."""
    run = require_eval_run(tx, eval_run_id)
    require_may_run(tx, run)
    if run.requested_by != tx.caller.member_id:
        _require_on_target(tx, run, Permission.EDIT)
    return run


def require_answers(tx: Tx, run: EvalRun) -> None:
    """The right to read what was answered or found in a run that the caller may see."""
    if run.agent_id:
        require(tx, Agent, run.agent_id, Permission.RUNS_VIEW)
    elif not tx.db.exec(readable_searches(tx).where(EvalRun.id == run.id)).first():
        raise forbidden("Only those who may read all of the knowledge base see others' results.")


def readable_searches(tx: Tx) -> SelectOfScalar[str]:
    """Ids of retrieval runs. They name what their requester found, which others may not read."""
    hiding = select(Document.base_id).where(col(Document.readers).is_not(None), ~readable(tx))
    open_sets = select(Dataset.id).where(col(Dataset.knowledge_base_id).not_in(hiding))
    own = col(EvalRun.requested_by) == tx.caller.member_id
    seen = readable_eval_runs(tx).with_only_columns(col(EvalRun.id)).correlate(None)
    return (
        select(EvalRun.id)
        .where(
            col(EvalRun.id).in_(seen),
            col(EvalRun.agent_id).is_(None),
            own | col(EvalRun.dataset_id).in_(open_sets),
        )
        .correlate(None)
    )


def sides_of(tx: Tx, run: EvalRun) -> list[Side]:
    query = select(Side).where(Side.eval_run_id == run.id)
    return list(tx.db.exec(query.order_by(col(Side.number))))


def list_eval_runs(
    tx: Tx, agent_id: str | None = None, dataset_id: str | None = None
) -> Listing[EvalRun]:
    query = readable_eval_runs(tx)
    if agent_id is not None:
        query = query.where(EvalRun.agent_id == agent_id)
    if dataset_id is not None:
        query = query.where(EvalRun.dataset_id == dataset_id)
    return Listing(query, EvalRun.id)


def sides_by_run(tx: Tx, ids: list[str]) -> dict[str, list[Side]]:
    query = select(Side).where(col(Side.eval_run_id).in_(eval_runs_by_id(tx, ids)))
    sides: dict[str, list[Side]] = {run_id: [] for run_id in ids}
    for side in tx.db.exec(query.order_by(col(Side.number))):
        sides[side.eval_run_id].append(side)
    return sides


@dataclass(frozen=True, slots=True)
class ResultFilter:
    outcome: Outcome | None = None
    status: TryStatus | None = None
    left_out: bool | None = None
    position: int | None = None
    cases: CaseFilter = field(default_factory=CaseFilter)


def list_results(tx: Tx, eval_run_id: str, wanted: ResultFilter) -> Listing[EvalCase]:
    run = require_eval_run(tx, eval_run_id)
    require_answers(tx, run)
    query = select(EvalCase).where(EvalCase.eval_run_id == run.id)
    if wanted.outcome:
        query = query.where(EvalCase.outcome == wanted.outcome)
    if wanted.status:
        tries = select(Try.side).where(ITS_CASE, COUNTED_STATUS.in_([wanted.status]))
        query = query.where(tries.exists())
    if wanted.left_out is not None:
        excluded = col(EvalCase.exclusion).is_not(None)
        query = query.where(excluded if wanted.left_out else ~excluded)
    if wanted.position is not None:
        query = query.where(EvalCase.position == wanted.position)
    if wanted.cases != CaseFilter():
        matching = matching_ids(tx, run.dataset_id, wanted.cases)
        query = query.where(col(EvalCase.revision_id).in_(matching))
    return Listing(query, EvalCase.position, newest_first=False)


def tries_by_case(tx: Tx, cases: list[tuple[str, int]]) -> dict[tuple[str, int], list[Try]]:
    """Tries by eval run and position, for results that `list_results` gave."""
    wanted = (
        col(Try.eval_run_id).in_({run_id for run_id, _ in cases}),
        col(Try.position).in_({position for _, position in cases}),
    )
    tries = defaultdict(list)
    for each in snapshots(tx, select(Try).where(*wanted).order_by(col(Try.side), col(Try.number))):
        tries[each.eval_run_id, each.position].append(each)
    return {case: tries[case] for case in cases}


def regressions_of(tx: Tx, side: Side) -> list[CaseRevision]:
    """The cases with a confirmed regression, for a side of a run that the caller may read."""
    query = select(CaseRevision).join(EvalCase).join(Case).order_by(col(EvalCase.position))
    asked = query.where(EvalCase.eval_run_id == side.eval_run_id)
    keys = chunks(side.comparison.regressed if side.comparison else ())
    return [case for some in keys for case in tx.db.exec(asked.where(col(Case.key).in_(some)))]


def eval_runs_by_parent(tx: Tx, ids: list[str]) -> dict[str, list[EvalRun]]:
    query = readable_eval_runs(tx).where(col(EvalRun.parent_id).in_(ids)).order_by(col(EvalRun.id))
    runs = tx.db.exec(query).all()
    return {parent: [run for run in runs if run.parent_id == parent] for parent in ids}


def readable_eval_runs(tx: Tx) -> SelectOfScalar[EvalRun]:
    bases = col(Dataset.knowledge_base_id).in_(permitted_ids(tx, KnowledgeBase, Permission.VIEW))
    agents = col(Dataset.agent_id).in_(permitted_ids(tx, Agent, Permission.VIEW))
    datasets = permitted_ids(tx, Dataset, Permission.VIEW).where(agents | bases)
    return select(EvalRun).where(col(EvalRun.dataset_id).in_(datasets))


def _require_on_target(tx: Tx, run: EvalRun, permission: Permission) -> None:
    if run.agent_id:
        require(tx, Agent, run.agent_id, permission)
    else:
        base_id = tx.db.get_one(Dataset, run.dataset_id).knowledge_base_id
        require(tx, KnowledgeBase, base_id or "", permission)
