"""Starting, resuming and cancelling the case writer."""

from dataclasses import dataclass

from sqlmodel import col, delete, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.case_drafts import CaseDraft, CaseWriting, DraftState
from models.columns import now
from models.datasets import Dataset
from rules.cases import CaseContent
from rules.datasets import DatasetSettings
from rules.errors import conflict, not_found
from rules.permissions import Permission, Visibility
from rules.progress import WorkStatus
from services.access.audit import audit
from services.access.policy import find_named, permitted_ids, require
from services.datasets.catalogue import agent_of, create_dataset
from services.datasets.writing_plan import (
    FIRST_SET,
    WRITE,
    Wish,
    WritingPlan,
    plan_first_set,
    plan_writing,
)
from services.spending import caps
from services.spending.helper_calls import forget_calls
from services.work import outbox
from services.work.paging import Listing
from services.work.transaction import Tx

JOB = "write_cases"
_NEWSWORTHY = (WorkStatus.COMPLETED, WorkStatus.FAILED, WorkStatus.PAUSED)


@dataclass(frozen=True, slots=True)
class WritingEnded:
    """Announced when the case writer completes, fails or pauses."""

    writing: CaseWriting


def start_writing(tx: Tx, dataset_id: str, wish: Wish, confirmed: int) -> CaseWriting:
    """Draft cases that wait for a person. It never costs more than was confirmed."""
    return _start(tx, dataset_id, plan_writing(tx, dataset_id, wish), confirmed, at_once=False)


def start_first_set(
    tx: Tx, agent_id: str, confirmed: int, name: str | None = None, wish: Wish = FIRST_SET
) -> CaseWriting:
    """A new dataset whose cases can be used as soon as they are written, marked as unreviewed.

    It is private, because it holds conversations that no person has looked through.
    """
    plan = plan_first_set(tx, agent_id, wish)
    name = name or first_set_name(plan.agent)
    if (dataset := empty_dataset(tx, name, agent_id)) is None:
        dataset = create_dataset(tx, name, agent_id, DatasetSettings())
        dataset.visibility = Visibility.PRIVATE
    return _start(tx, dataset.id, plan, confirmed, at_once=True)


def empty_dataset(tx: Tx, name: str, agent_id: str) -> Dataset | None:
    """The agent's dataset of this name, if it has no cases yet, as after a cancelled first set."""
    found = find_named(tx, Dataset, name)
    if found is None:
        return None
    if found.agent_id != agent_id or found.version:
        raise conflict(f"There is a dataset '{name}' already. Choose another name.")
    return require(tx, Dataset, found.id, Permission.EDIT)


def first_set_name(agent: Agent) -> str:
    return f"{agent.name[:90]}-questions"


def resume_writing(tx: Tx, writing_id: str, more: int | None = None) -> CaseWriting:
    """Go on without buying anything again. `more` allows that much beyond what was spent."""
    writing = controlled(tx, writing_id)
    if not writing.status.resumable:
        raise conflict(f"This question writing is {writing.status}.")
    if more is not None:
        caps.allow_more(tx, writing.id, more)
    outbox.enqueue(tx, JOB, writing.id)
    set_status(tx, writing, WorkStatus.QUEUED)
    return writing


def cancel_writing(tx: Tx, writing_id: str) -> CaseWriting:
    writing = controlled(tx, writing_id)
    if writing.status is WorkStatus.COMPLETED:
        raise conflict("This question writing has ended.")
    if writing.status is not WorkStatus.CANCELLED:
        outbox.withdraw(tx, JOB, writing.id)
        forget_calls(tx, writing.id)
        tx.db.exec(delete(CaseDraft).where(col(CaseDraft.writing_id) == writing.id))
        set_status(tx, writing, WorkStatus.CANCELLED)
    return writing


def halt(tx: Tx, writing_id: str, status: WorkStatus, reason: str) -> None:
    set_status(tx, tx.db.get_one(CaseWriting, writing_id), status, reason)


def set_status(tx: Tx, writing: CaseWriting, status: WorkStatus, reason: str | None = None) -> None:
    writing.status, writing.reason = status, reason
    writing.finished_at = None if status.resumable else now()
    tx.emit(writing.dataset_id, f"writing.{status}", writing.id)
    if status in _NEWSWORTHY:
        tx.announce(WritingEnded(writing))


def new_draft(
    writing: CaseWriting, content: CaseContent, run_id: str | None = None, kept: bool = False
) -> CaseDraft:
    return CaseDraft(
        organisation_id=writing.organisation_id,
        dataset_id=writing.dataset_id,
        writing_id=writing.id,
        source_run_id=run_id,
        keep_working=kept,
        content=content,
        state=DraftState.UNWRITTEN,
    )


def controlled(tx: Tx, writing_id: str) -> CaseWriting:
    """The writing, for a caller who could have started it."""
    writing = writings_by_id(tx, [writing_id]).get(writing_id)
    if writing is None:
        raise not_found("The question writing")
    agent_of(tx, require(tx, Dataset, writing.dataset_id, Permission.EDIT), *WRITE)
    return writing


def writings_by_id(tx: Tx, ids: list[str]) -> dict[str, CaseWriting]:
    return {row.id: row for row in tx.db.exec(_readable(tx).where(col(CaseWriting.id).in_(ids)))}


def list_writings(tx: Tx, dataset_id: str) -> Listing[CaseWriting]:
    return Listing(_readable(tx).where(CaseWriting.dataset_id == dataset_id), CaseWriting.id)


def unfinished_writing(tx: Tx, dataset_id: str) -> CaseWriting | None:
    unfinished = col(CaseWriting.status).in_([s for s in WorkStatus if s.resumable])
    return tx.db.exec(list_writings(tx, dataset_id).query.where(unfinished)).first()


def _readable(tx: Tx) -> SelectOfScalar[CaseWriting]:
    return select(CaseWriting).where(
        col(CaseWriting.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW)),
        col(CaseWriting.agent_id).in_(permitted_ids(tx, Agent, Permission.RUNS_VIEW)),
    )


def _start(
    tx: Tx, dataset_id: str, plan: WritingPlan, confirmed: int, at_once: bool
) -> CaseWriting:
    if unfinished_writing(tx, dataset_id):
        raise conflict("This dataset has unfinished question writing. Resume it, or cancel it.")
    caps.require_confirmed(plan.price, confirmed)
    writing = CaseWriting(
        organisation_id=tx.organisation_id,
        dataset_id=dataset_id,
        agent_id=plan.agent.id,
        requested_by=tx.caller.member_id,
        model=plan.model.name,
        guidance=plan.brief.guidance,
        about=plan.brief.about,
        topics=list(plan.found.topics),
        per_topic=plan.found.per_topic,
        at_once=at_once,
        planned=plan.cases,
    )
    tx.add(writing)
    tx.db.add_all(new_draft(writing, s.content, s.run_id, s.keep_working) for s in plan.seeds)
    caps.set_limit(tx, writing.id, confirmed)
    outbox.enqueue(tx, JOB, writing.id)
    audit(tx, "writing.started", dataset_id, f"{plan.cases:,} planned")
    set_status(tx, writing, WorkStatus.QUEUED)
    return writing
