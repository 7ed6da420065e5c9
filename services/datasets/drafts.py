"""Drafts of the case writer, which a person confirms, changes or rejects."""

from collections.abc import Sequence

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.case_drafts import CaseDraft, DraftState
from models.datasets import Dataset
from rules.errors import conflict, not_found
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.datasets.editing import Edited, edit_cases, entry_of, stored_cases
from services.datasets.forms import Form, check_count, filled_in
from services.work.paging import Listing
from services.work.transaction import Tx


def confirm_drafts(tx: Tx, dataset_id: str, draft_ids: Sequence[str]) -> Edited:
    dataset, drafts = _waiting(tx, dataset_id, draft_ids)
    _record(tx, dataset, "drafts.confirmed", drafts)
    return make_cases(tx, dataset, drafts, reviewed=True)


def reject_drafts(tx: Tx, dataset_id: str, draft_ids: Sequence[str]) -> None:
    """Their questions are not drafted again."""
    dataset, drafts = _waiting(tx, dataset_id, draft_ids)
    for draft in drafts:
        draft.state = DraftState.REJECTED
    _record(tx, dataset, "drafts.rejected", drafts)


def change_draft(tx: Tx, draft_id: str, form: Form) -> CaseDraft:
    """It goes on waiting."""
    found = drafts_by_id(tx, [draft_id]).get(draft_id)
    if found is None:
        raise not_found("The draft")
    dataset, (draft,) = _waiting(tx, found.dataset_id, [draft_id])
    draft.content = entry_of(draft.id, filled_in(draft.content, form, "changes")).content
    if form.get("keep_working") is not None:
        draft.keep_working = form["keep_working"]
    _record(tx, dataset, "drafts.changed", [draft])
    return draft


def make_cases(tx: Tx, dataset: Dataset, drafts: Sequence[CaseDraft], reviewed: bool) -> Edited:
    """A case that a person made of the same run meanwhile stays as it is."""
    stored = stored_cases(tx, dataset)
    entries = [
        entry_of(
            key,
            draft.content,
            source_run_id=draft.source_run_id,
            keep_working=draft.keep_working,
            reviewed=reviewed,
        )
        for draft in drafts
        if (key := draft.source_run_id or draft.id) not in stored or stored[key].removed
    ]
    for draft in drafts:
        draft.state = DraftState.CONFIRMED
    edited = edit_cases(tx, dataset, stored, entries)
    if len(entries) < len(drafts):
        edited.notes.append(f"Drafts whose run was a case already: {len(drafts) - len(entries):,}.")
    return edited


def list_drafts(tx: Tx, dataset_id: str) -> Listing[CaseDraft]:
    waiting = (CaseDraft.dataset_id == dataset_id, CaseDraft.state == DraftState.WAITING)
    return Listing(_readable(tx).where(*waiting), CaseDraft.id, newest_first=False)


def drafts_by_id(tx: Tx, ids: Sequence[str]) -> dict[str, CaseDraft]:
    query = _readable(tx).where(col(CaseDraft.id).in_(ids)).order_by(col(CaseDraft.id))
    return {draft.id: draft for draft in tx.db.exec(query)}


def _readable(tx: Tx) -> SelectOfScalar[CaseDraft]:
    """Drafts hold conversations, so they need the right to read those."""
    agents = permitted_ids(tx, Agent, Permission.RUNS_VIEW)
    datasets = permitted_ids(tx, Dataset, Permission.VIEW).where(col(Dataset.agent_id).in_(agents))
    return select(CaseDraft).where(col(CaseDraft.dataset_id).in_(datasets))


def _waiting(tx: Tx, dataset_id: str, draft_ids: Sequence[str]) -> tuple[Dataset, list[CaseDraft]]:
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    check_count(draft_ids, "drafts")
    drafts = [d for d in drafts_by_id(tx, draft_ids).values() if d.dataset_id == dataset.id]
    if len(drafts) < len(set(draft_ids)):
        raise not_found("One of these drafts")
    if any(draft.state is not DraftState.WAITING for draft in drafts):
        raise conflict("One of these drafts does not wait any more.")
    return dataset, drafts


def _record(tx: Tx, dataset: Dataset, action: str, drafts: Sequence[CaseDraft]) -> None:
    audit(tx, action, dataset.id, f"drafts: {len(drafts):,}")
    tx.emit(dataset.id, action)
