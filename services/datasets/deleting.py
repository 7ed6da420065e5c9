"""Deleting a dataset, and keeping what datasets need from being deleted."""

from dataclasses import dataclass

from sqlmodel import col, delete, select, update

from models.case_drafts import CaseDraft, CaseWriting
from models.columns import now
from models.datasets import Case, CaseRevision, Dataset
from models.evals import EvalRun, Progress, Try
from models.reviews import HumanGrade, ReviewItem
from models.runs import Run
from models.sessions import ImprovementSession
from models.suggestions import HelperRequest
from models.suites import Suite
from rules.cases import CaseContent
from rules.conversation import RunSource
from rules.datasets import DatasetSettings
from rules.errors import conflict
from rules.permissions import Permission
from rules.progress import WorkStatus
from services.access.policy import require
from services.access.resources import record_deletion
from services.access.usage import ConnectionDeleting, refuse_while_used
from services.knowledge.changes import MaterialDeleting
from services.work.transaction import Tx

_GONE = "[deleted]"
_WORKING = col(EvalRun.status).in_([WorkStatus.QUEUED, WorkStatus.RUNNING]) | col(EvalRun.regrading)
_USES = (
    (select(Suite.id), "a suite. Delete that"),
    (select(ImprovementSession.id).filter_by(finished_at=None), "an open session. End that"),
    (select(HelperRequest.id).filter_by(finished_at=None), "an unfinished request. Cancel that"),
    (
        select(CaseWriting.id).filter_by(finished_at=None),
        "unfinished question writing. Cancel that",
    ),
    (select(EvalRun.id).where(_WORKING), "an eval run that is going on. Cancel that"),
)


@dataclass(frozen=True, slots=True)
class DatasetDeleting:
    dataset: Dataset


def delete_dataset(tx: Tx, dataset_id: str) -> None:
    """Its texts go. Its rows stay unseen: erasure follows them to what was derived from a case."""
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    for users, what in _USES:
        if tx.db.exec(users.filter_by(dataset_id=dataset.id).limit(1)).first():
            raise conflict(f"'{dataset.name}' is used by {what} first.")
    tx.announce(DatasetDeleting(dataset))
    _blank_cases(tx, dataset)
    _blank_answers(tx, dataset)
    record_deletion(tx, dataset)
    tx.emit(dataset.agent_id or dataset.knowledge_base_id or "", "dataset.deleted")
    dataset.name, dataset.deleted_at = f"{_GONE} {dataset.id}", now()
    dataset.agent_id = dataset.knowledge_base_id = None
    dataset.settings = DatasetSettings()


def keep_tested_base(tx: Tx, deleting: MaterialDeleting) -> None:
    testing = tx.db.exec(select(Dataset).filter_by(knowledge_base_id=deleting.resource.id)).all()
    refuse_while_used(tx, deleting.resource.name, testing, "Delete that first.")


def keep_helper_models(tx: Tx, deleting: ConnectionDeleting) -> None:
    if deleting.place != "model":
        return
    datasets = tx.db.exec(select(Dataset).filter_by(organisation_id=tx.organisation_id))
    using = [each for each in datasets if deleting.name in each.settings.models]
    refuse_while_used(tx, deleting.name, using, "Choose another model in the settings first.")
    for suite in tx.db.exec(select(Suite).filter_by(organisation_id=tx.organisation_id)):
        if suite.pinned_grading and suite.pinned_grading.judge_model == deleting.name:
            raise conflict(f"'{deleting.name}' is the judge that a guard is pinned to. Repin that.")


def _blank_cases(tx: Tx, dataset: Dataset) -> None:
    blank = {"content": CaseContent(input=_GONE), "fingerprint": "", "input_key": ""}
    tx.db.exec(update(CaseRevision).filter_by(dataset_id=dataset.id).values(blank))
    tx.db.exec(update(Case).filter_by(dataset_id=dataset.id).values(key=Case.id))
    tx.db.exec(update(CaseWriting).filter_by(dataset_id=dataset.id).values(topics=[], guidance=""))
    for table in (CaseDraft, HumanGrade, ReviewItem):
        tx.db.exec(delete(table).filter_by(dataset_id=dataset.id))


def _blank_answers(tx: Tx, dataset: Dataset) -> None:
    eval_runs = select(EvalRun.id).filter_by(dataset_id=dataset.id)
    tx.db.exec(delete(Progress).where(col(Progress.eval_run_id).in_(eval_runs)))
    asked = col(Try.eval_run_id).in_(eval_runs)
    tx.db.exec(update(Try).where(asked).values(scores=(), error=None, documents=[]))
    its = {"agent_id": dataset.agent_id, "source": RunSource.EVAL, "dataset_id": dataset.id}
    question = {"input": _GONE, "history": (), "variables": {}}
    answer = {"output": None, "error": None, "tool_calls": (), "passages": ()}
    tx.db.exec(update(Run).filter_by(**its).values(**question, **answer))
