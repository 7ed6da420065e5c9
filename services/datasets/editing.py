"""The one way in which cases change: a new version that stores only the difference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sqlmodel import col, select, update

from models.columns import new_id
from models.datasets import Case, CaseRevision, Dataset, DatasetVersion
from rules import splits
from rules.cases import CaseContent, Split
from rules.redaction import redact_json
from rules.values import digest
from services.access.audit import audit
from services.work.transaction import Tx, chunks


class Stored(NamedTuple):
    """A case with its latest wording."""

    case_id: str
    split: Split
    applied: str | None
    keep_working: bool
    fingerprint: str
    input_key: str
    removed: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """A case to add or reword, with credentials redacted."""

    key: str
    content: CaseContent
    fingerprint: str
    input_key: str
    split: Split | None = None
    source_run_id: str | None = None
    keep_working: bool | None = None
    """None leaves it as it is."""
    reviewed: bool = True


@dataclass(frozen=True, slots=True)
class DatasetChanged:
    """Announced when a dataset's cases or settings change."""

    dataset: Dataset
    part: Literal["cases", "settings"]


@dataclass(slots=True)
class Edited:
    added: int = 0
    changed: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def anything(self) -> bool:
        return bool(self.added or self.changed or self.removed)

    def describe(self) -> str:
        return f"cases: {self.added:,} added, {self.changed:,} changed, {self.removed:,} removed"


def entry_of(key: str, content: CaseContent, **standing: Any) -> Entry:
    written = content.stored()
    if (redacted := redact_json(written)) != written:
        content = CaseContent.parse(redacted)
    return Entry(key, content, digest(redacted), splits.input_key(content.input), **standing)


def stored_cases(tx: Tx, dataset: Dataset, keys: list[str] | None = None) -> dict[str, Stored]:
    """Every case that the dataset has ever had, by key. Only adding cases needs them all."""
    columns: list[Any] = [Case.key, Case.id, Case.split, Case.applied, Case.keep_working]
    columns += [CaseRevision.fingerprint, CaseRevision.input_key, CaseRevision.until]
    query = select(*columns).join(CaseRevision).where(Case.dataset_id == dataset.id)
    if keys is not None:
        query = query.where(col(Case.key).in_(keys))
    rows = tx.db.exec(query.order_by(col(CaseRevision.since)))
    return {key: Stored._make([*rest, until is not None]) for key, *rest, until in rows}


def edit_cases(
    tx: Tx,
    dataset: Dataset,
    stored: dict[str, Stored],
    entries: Sequence[Entry],
    remove: Collection[str] = (),
    from_project: bool = False,
) -> Edited:
    """Add, reword and remove cases by key. `dataset` was fetched with the right to edit it."""
    differing = [e for e in entries if not _is_current(stored.get(e.key), e)]
    reworded = [e.key for e in differing if e.key in stored and not stored[e.key].removed]
    gone = [key for key in remove if not stored[key].removed]
    edited = Edited(
        len(differing) - len(reworded), len(reworded), len(gone), _notes(stored, entries)
    )
    if not edited.anything:
        return edited
    dataset.version += 1
    ids = {key: case.case_id for key, case in stored.items()}
    ids |= _add_cases(tx, dataset, stored, [e for e in differing if e.key not in ids], from_project)
    _end_wordings(tx, dataset, [ids[key] for key in (*reworded, *gone)])
    tx.insert(CaseRevision, (_wording(dataset, ids[entry.key], entry) for entry in differing))
    _mark(tx, stored, [entry for entry in differing if entry.key in stored])
    _record_version(tx, dataset, edited)
    tx.announce(DatasetChanged(dataset, "cases"))
    return edited


def _is_current(case: Stored | None, entry: Entry) -> bool:
    if case is None or case.removed or case.fingerprint != entry.fingerprint:
        return False
    return entry.keep_working in (None, case.keep_working)


def _mark(tx: Tx, stored: dict[str, Stored], entries: list[Entry]) -> None:
    marks = [
        {"id": stored[entry.key].case_id, "reviewed": entry.reviewed}
        | ({} if entry.keep_working is None else {"keep_working": entry.keep_working})
        for entry in entries
    ]
    if marks:
        tx.db.exec(update(Case), params=marks)


def _notes(stored: dict[str, Stored], entries: Sequence[Entry]) -> list[str]:
    moved = sum(
        1 for e in entries if e.split and e.key in stored and stored[e.key].split != e.split
    )
    if not moved:
        return []
    return [f"{moved} cases keep their split: a case is training or held out once and for all."]


def _add_cases(
    tx: Tx, dataset: Dataset, stored: dict[str, Stored], new: list[Entry], from_project: bool
) -> dict[str, str]:
    known = {case.input_key: case.split for case in stored.values()}
    known |= {entry.input_key: entry.split for entry in new if entry.split}
    undecided = [(entry.input_key, entry.content.tags) for entry in new if not entry.split]
    drawn = iter(splits.assign(undecided, dataset.settings.held_out_share, known))
    ids = {entry.key: new_id("cas") for entry in new}
    rows = (
        {
            "id": ids[entry.key],
            "dataset_id": dataset.id,
            "key": entry.key,
            "split": entry.split or next(drawn),
            "source_run_id": entry.source_run_id,
            "keep_working": bool(entry.keep_working),
            "reviewed": entry.reviewed,
            "applied": entry.fingerprint if from_project else None,
        }
        for entry in new
    )
    tx.insert(Case, rows)
    return ids


def _end_wordings(tx: Tx, dataset: Dataset, case_ids: list[str]) -> None:
    for piece in chunks(case_ids):
        current = (col(CaseRevision.case_id).in_(piece), col(CaseRevision.until).is_(None))
        tx.db.exec(update(CaseRevision).where(*current).values(until=dataset.version))


def _wording(dataset: Dataset, case_id: str, entry: Entry) -> dict[str, Any]:
    return {
        "id": new_id("rev"),
        "dataset_id": dataset.id,
        "case_id": case_id,
        "since": dataset.version,
        "content": entry.content,
        "fingerprint": entry.fingerprint,
        "input_key": entry.input_key,
    }


def _record_version(tx: Tx, dataset: Dataset, edited: Edited) -> None:
    version = DatasetVersion(
        organisation_id=dataset.organisation_id,
        dataset_id=dataset.id,
        number=dataset.version,
        added=edited.added,
        changed=edited.changed,
        removed=edited.removed,
        created_by=tx.caller.member_id,
    )
    tx.add(version)
    audit(tx, "cases.changed", dataset.id, f"version {dataset.version}, {edited.describe()}")
    tx.emit(dataset.id, "cases.changed", version.id)
