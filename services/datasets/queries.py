"""Reading cases as they stood in one version of a dataset."""

from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement
from sqlmodel import and_, col, func, or_, select

from models.datasets import Case, CaseRevision, Dataset, DatasetVersion
from models.runs import Run, Standing
from rules.cases import Split
from rules.conversation import RunSource
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.work.paging import Listing
from services.work.snapshots import each_pair, snapshots
from services.work.transaction import Tx

SHARE_FROM_RUNS = 10_000


def in_version(dataset: Dataset, version: int | None = None) -> ColumnElement[bool]:
    number = dataset.version if version is None else version
    return and_(
        CaseRevision.dataset_id == dataset.id,
        CaseRevision.since <= number,
        or_(col(CaseRevision.until).is_(None), col(CaseRevision.until) > number),
    )


def each_case(
    tx: Tx,
    dataset: Dataset,
    split: Split | None = None,
    version: int | None = None,
    keys: Collection[str] | None = None,
) -> Iterator[tuple[Case, CaseRevision]]:
    """In the order of entry, a few at a time. `dataset` was fetched with the right to view it."""
    query = select(Case, CaseRevision).join(CaseRevision).where(in_version(dataset, version))
    if split:
        query = query.where(Case.split == split)
    if keys is not None:
        named = select(Case.id).where(Case.dataset_id == dataset.id, col(Case.key).in_(keys))
        query = query.where(col(CaseRevision.case_id).in_(named.correlate(None)))
    return each_pair(tx, query.order_by(col(CaseRevision.case_id)))


def question_keys(tx: Tx, dataset: Dataset, split: Split) -> set[str]:
    """Fingerprints of every wording that a case of this split has ever had."""
    query = select(CaseRevision.input_key).join(Case)
    return set(tx.db.exec(query.where(Case.dataset_id == dataset.id, Case.split == split)))


def keep_working_share(tx: Tx, dataset: Dataset) -> float | None:
    """The share of production that the keep-working cases stand for.

    That is the setting, or else the agent's newest runs that neither failed nor were rated down.
    None without such cases, or with nothing to go by.
    """
    kept = select(Case.id).where(Case.dataset_id == dataset.id, Case.keep_working)
    if tx.db.exec(kept.limit(1)).first() is None:
        return None
    if dataset.settings.keep_working_share is not None:
        return dataset.settings.keep_working_share
    own = select(Run.standing).where(
        Run.agent_id == dataset.agent_id, Run.source == RunSource.PRODUCTION
    )
    newest = own.order_by(col(Run.id).desc()).limit(SHARE_FROM_RUNS).subquery()
    went_wrong = func.count().filter(newest.c.standing < Standing.UP.value)
    runs, bad = tx.db.exec(select(func.count(), went_wrong).select_from(newest)).one()
    return (runs - bad) / runs if runs else None


def list_dataset_versions(tx: Tx, dataset_id: str) -> Listing[DatasetVersion]:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    query = select(DatasetVersion).where(DatasetVersion.dataset_id == dataset.id)
    return Listing(query, DatasetVersion.number)


def cases_by_id(tx: Tx, ids: list[str]) -> dict[str, Case]:
    readable = col(Case.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW))
    query = select(Case).where(col(Case.id).in_(ids), readable)
    return {row.id: row for row in snapshots(tx, query)}


def revisions_by_id(tx: Tx, ids: list[str]) -> dict[str, CaseRevision]:
    readable = col(CaseRevision.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW))
    query = select(CaseRevision).where(col(CaseRevision.id).in_(ids), readable)
    return {row.id: row for row in snapshots(tx, query)}
