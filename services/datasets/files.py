"""Cases from and to files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from typing import Literal

from sqlmodel import update

from models.datasets import Case, Dataset
from rules.cases import CaseRecord
from rules.files.cases import write_cases
from rules.permissions import Permission
from rules.values import digest
from services.access.audit import audit
from services.access.policy import require
from services.datasets.editing import Edited, Entry, Stored, edit_cases, entry_of, stored_cases
from services.datasets.queries import each_case
from services.work.transaction import Tx


def import_cases(tx: Tx, dataset_id: str, records: Sequence[CaseRecord], filename: str) -> Edited:
    """Add a file's cases, and update those that the dataset has under the same id."""
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    stored, entries = stored_cases(tx, dataset), entries_of(records)
    prefix = _own_prefix(stored, entries, PurePath(filename).stem[:50])
    if prefix:
        entries = [replace(entry, key=prefix + entry.key) for entry in entries]
    edited = edit_cases(tx, dataset, stored, entries)
    if prefix and edited.added:
        edited.notes.append(
            f"The ids of this file belong to other questions here, so they now begin with {prefix}"
        )
    return edited


def sync_cases(tx: Tx, dataset_id: str, records: Sequence[CaseRecord]) -> Edited:
    """Carry over what changed in a project's case file. Other changes in Redraft stay."""
    dataset = require(tx, Dataset, dataset_id, Permission.EDIT)
    stored, entries = stored_cases(tx, dataset), entries_of(records)
    moved = [e for e in entries if _moved(stored.get(e.key), e)]
    listed = {entry.key for entry in entries}
    dropped = [key for key, case in stored.items() if case.applied and key not in listed]
    edited = edit_cases(tx, dataset, stored, moved, dropped, from_project=True)
    marks = [
        {"id": stored[e.key].case_id, "applied": e.fingerprint} for e in moved if e.key in stored
    ]
    marks_gone = [{"id": stored[key].case_id, "applied": None} for key in dropped]
    if marks or marks_gone:
        tx.db.exec(update(Case), params=[*marks, *marks_gone])
    return edited


def _moved(case: Stored | None, entry: Entry) -> bool:
    if case is None or case.applied != entry.fingerprint:
        return True
    return not case.removed and entry.keep_working not in (None, case.keep_working)


def export_cases(tx: Tx, dataset_id: str, form: Literal["csv", "jsonl"]) -> str:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    audit(tx, "dataset.exported", dataset.id, f"version {dataset.version}")
    records = (
        CaseRecord(
            id=case.key,
            content=revision.content,
            split=case.split,
            keep_working=case.keep_working or None,
        )
        for case, revision in each_case(tx, dataset)
    )
    return write_cases(records, form)


def entries_of(records: Sequence[CaseRecord]) -> list[Entry]:
    """A case without an id is known by its question, and by which repeat of that it is."""
    repeats: Counter[str] = Counter()
    entries = []
    for record in records:
        content = record.content
        asked = (content.input, [turn.content for turn in content.history], content.variables)
        key = record.id or f"q{digest(asked)[:11]}"
        repeats[key] += 1
        numbered = key if repeats[key] == 1 else f"{key}-{repeats[key]}"
        entries.append(
            entry_of(numbered, content, split=record.split, keep_working=record.keep_working)
        )
    return entries


def _own_prefix(stored: dict[str, Stored], entries: list[Entry], stem: str) -> str:
    """Tell a file that edits these cases from one that merely numbers its own the same way."""
    numbered = [entry for entry in entries if entry.key[-1].isdigit()]
    prefix, attempts = "", count(1)
    while True:
        shared = [(stored[prefix + e.key], e) for e in numbered if prefix + e.key in stored]
        agreeing = sum(case.input_key == entry.input_key for case, entry in shared)
        if 2 * agreeing >= len(shared):
            return prefix
        attempt = next(attempts)
        prefix = f"{stem}-" if attempt == 1 else f"{stem}{attempt}-"
