"""Cases that people enter, change, confirm and remove. Each call makes at most one version."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

from sqlmodel import col, select

from models.columns import new_id
from models.datasets import Case, CaseRevision, Dataset
from rules.cases import CaseContent, CaseRecord
from rules.errors import Refusal, conflict, invalid, not_found
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import require
from services.datasets.editing import Edited, Entry, edit_cases, entry_of, stored_cases
from services.work.transaction import Tx

MAX_AT_ONCE = 1000

Form = Mapping[str, Any]
"""Fields of `CaseContent`, and `keep_working`. None resets a field."""


def create_cases(tx: Tx, dataset_id: str, forms: Sequence[Form]) -> Edited:
    """A form may also give the case's `key` and `split`."""
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    check_count(forms, "cases")
    stored = stored_cases(tx, dataset)
    entries = [_new_entry(number, form) for number, form in enumerate(forms)]
    taken = {key for key, case in stored.items() if not case.removed}
    for entry in entries:
        if entry.key in taken:
            raise conflict(f"There is a case with the key '{entry.key}' already.")
        taken.add(entry.key)
    return edit_cases(tx, dataset, stored, entries)


def update_cases(tx: Tx, dataset_id: str, changes: Sequence[tuple[str, Form]]) -> Edited:
    """Each change names the wording that it is based on. A changed case counts as reviewed."""
    dataset, cases = _current(tx, dataset_id, [wording for wording, _ in changes])
    if len(cases) < len(changes):
        raise invalid("Name each case only once.", "cases")
    entries = []
    for number, (wording, form) in enumerate(changes):
        case, revision = cases[wording]
        content = filled_in(revision.content, form, "cases", str(number))
        entries.append(entry_of(case.key, content, keep_working=form.get("keep_working")))
    _mark_reviewed(tx, dataset, [case for case, _ in cases.values()])
    return edit_cases(tx, dataset, stored_cases(tx, dataset, [e.key for e in entries]), entries)


def confirm_cases(tx: Tx, dataset_id: str, wordings: Sequence[str]) -> None:
    """A person has looked at these. Their wording stays, so no version is made."""
    dataset, cases = _current(tx, dataset_id, wordings)
    _mark_reviewed(tx, dataset, [case for case, _ in cases.values()])


def remove_cases(tx: Tx, dataset_id: str, wordings: Sequence[str]) -> Edited:
    dataset, cases = _current(tx, dataset_id, wordings)
    keys = [case.key for case, _ in cases.values()]
    return edit_cases(tx, dataset, stored_cases(tx, dataset, keys), [], keys)


def filled_in(base: CaseContent | None, form: Form, *place: str) -> CaseContent:
    """`base` with the form's fields. A refusal names the field below `place`."""
    given = {name: item for name, item in form.items() if name in CaseContent.model_fields}
    fields = (base.stored() if base else {}) | given
    try:
        return CaseContent.parse({name: item for name, item in fields.items() if item is not None})
    except Refusal as refusal:
        raise invalid(refusal.message, *place, *refusal.field) from None


def check_count(items: Sized, field: str) -> None:
    if not 1 <= len(items) <= MAX_AT_ONCE:
        raise invalid(f"Give between 1 and {MAX_AT_ONCE:,} at once.", field)


def _new_entry(number: int, form: Form) -> Entry:
    content = filled_in(None, form, "cases", str(number))
    record = CaseRecord.parse({"id": (form.get("key") or "").strip(), "content": content})
    standing = {"split": form.get("split"), "keep_working": form.get("keep_working")}
    return entry_of(record.id or new_id("case"), content, **standing)


def _current(
    tx: Tx, dataset_id: str, wordings: Sequence[str]
) -> tuple[Dataset, dict[str, tuple[Case, CaseRevision]]]:
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    check_count(wordings, "cases")
    query = select(Case, CaseRevision).join(CaseRevision).where(Case.dataset_id == dataset.id)
    rows = tx.db.exec(query.where(col(CaseRevision.id).in_(wordings)))
    found = {revision.id: (case, revision) for case, revision in rows}
    if len(found) < len(set(wordings)):
        raise not_found("One of these cases")
    for case, revision in found.values():
        if revision.until is not None:
            raise conflict(f"The case '{case.key}' was changed or removed meanwhile.")
    return dataset, found


def _mark_reviewed(tx: Tx, dataset: Dataset, cases: list[Case]) -> None:
    unreviewed = [case for case in cases if not case.reviewed]
    for case in unreviewed:
        case.reviewed = True
    if unreviewed:
        audit(tx, "cases.confirmed", dataset.id, f"{len(unreviewed):,} confirmed")
        tx.emit(dataset.id, "cases.confirmed")
