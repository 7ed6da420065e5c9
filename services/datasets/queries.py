"""Reading cases as they stood in one version of a dataset."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement
from sqlmodel import and_, col, or_, select

from models.datasets import Case, CaseRevision, Dataset, DatasetVersion
from rules.cases import Split
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.work.paging import Listing
from services.work.transaction import Tx


def in_version(dataset: Dataset, version: int | None = None) -> ColumnElement[bool]:
    number = dataset.version if version is None else version
    return and_(
        CaseRevision.dataset_id == dataset.id,
        CaseRevision.since <= number,
        or_(col(CaseRevision.until).is_(None), col(CaseRevision.until) > number),
    )


def each_case(
    tx: Tx, dataset: Dataset, split: Split | None = None, version: int | None = None
) -> Iterator[tuple[Case, CaseRevision]]:
    """In the order of entry, a few at a time. `dataset` was fetched with the right to view it."""
    query = select(Case, CaseRevision).join(CaseRevision).where(in_version(dataset, version))
    if split:
        query = query.where(Case.split == split)
    ordered = query.order_by(col(CaseRevision.case_id))
    yield from tx.db.exec(ordered.execution_options(yield_per=500))


def question_keys(tx: Tx, dataset: Dataset, split: Split) -> set[str]:
    """Fingerprints of every wording that a case of this split has ever had."""
    query = select(CaseRevision.input_key).join(Case)
    return set(tx.db.exec(query.where(Case.dataset_id == dataset.id, Case.split == split)))


def list_cases(
    tx: Tx, dataset_id: str, split: Split | None = None, version: int | None = None
) -> Listing[CaseRevision]:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    query = select(CaseRevision).where(in_version(dataset, version))
    if split:
        query = query.join(Case).where(Case.split == split)
    return Listing(query, CaseRevision.case_id, newest_first=False)


def list_dataset_versions(tx: Tx, dataset_id: str) -> Listing[DatasetVersion]:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    query = select(DatasetVersion).where(DatasetVersion.dataset_id == dataset.id)
    return Listing(query, DatasetVersion.number)


def cases_by_id(tx: Tx, ids: list[str]) -> dict[str, Case]:
    readable = col(Case.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW))
    return {row.id: row for row in tx.db.exec(select(Case).where(col(Case.id).in_(ids), readable))}


def revisions_by_id(tx: Tx, ids: list[str]) -> dict[str, CaseRevision]:
    readable = col(CaseRevision.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW))
    query = select(CaseRevision).where(col(CaseRevision.id).in_(ids), readable)
    return {row.id: row for row in tx.db.exec(query)}
