"""Finding and counting a dataset's cases."""

import re
from dataclasses import dataclass
from typing import Any

from sqlalchemy import JSON, ColumnElement, Select, TableValuedAlias, exists, true, type_coerce
from sqlmodel import col, func, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from models.datasets import Case, CaseRevision, Dataset
from rules.cases import Split
from rules.errors import invalid
from rules.permissions import Permission
from rules.values import storable
from services.access.policy import permitted_ids, require
from services.datasets.queries import in_version
from services.work.paging import Listing
from services.work.transaction import Tx

MAX_SEARCH = 200
_CONTENT = type_coerce(col(CaseRevision.content), JSON)


@dataclass(frozen=True, slots=True)
class CaseFilter:
    split: Split | None = None
    tag: str | None = None
    text: str | None = None
    reviewed: bool | None = None
    keep_working: bool | None = None


@dataclass(slots=True)
class CaseCounts:
    total: int = 0
    held_out: int = 0
    keep_working: int = 0
    unreviewed: int = 0


@dataclass(frozen=True, slots=True)
class TagCount:
    name: str
    cases: int


def list_cases(
    tx: Tx, dataset_id: str, wanted: CaseFilter, version: int | None = None
) -> Listing[CaseRevision]:
    dataset = require(tx, Dataset, dataset_id, Permission.VIEW)
    if version is not None and not 0 <= version <= dataset.version:
        raise invalid(f"The latest version of '{dataset.name}' is {dataset.version}.", "version")
    query = _matching(tx, wanted).where(in_version(dataset, version))
    return Listing(query, CaseRevision.case_id, newest_first=False)


def matching_ids(tx: Tx, dataset_id: str, wanted: CaseFilter) -> Select[tuple[str]]:
    """The wordings of every version, for a dataset that the caller may view."""
    query = _matching(tx, wanted).where(CaseRevision.dataset_id == dataset_id)
    return query.with_only_columns(col(CaseRevision.id))


def _matching(tx: Tx, wanted: CaseFilter) -> SelectOfScalar[CaseRevision]:
    query = select(CaseRevision).join(Case)
    for name in ("split", "reviewed", "keep_working"):
        if (value := getattr(wanted, name)) is not None:
            query = query.where(getattr(Case, name) == value)
    if wanted.tag is not None:
        tags = _tags(tx)
        query = query.where(exists().select_from(tags).where(tags.c.value == storable(wanted.tag)))
    if wanted.text:
        query = query.where(_mentions(wanted.text))
    return query


def counts_by_dataset(tx: Tx, ids: list[str]) -> dict[str, CaseCounts]:
    parts = (col(Case.split) == Split.HELD_OUT, col(Case.keep_working), ~col(Case.reviewed))
    columns: list[Any] = [Case.dataset_id, func.count(), *map(func.count().filter, parts)]
    query = select(*columns).select_from(Case).join(CaseRevision).where(*_current(tx, ids))
    found = {id: CaseCounts(*counts) for id, *counts in tx.db.exec(query.group_by(Case.dataset_id))}
    return {id: found.get(id, CaseCounts()) for id in ids}


def tags_by_dataset(tx: Tx, ids: list[str]) -> dict[str, list[TagCount]]:
    """The most frequent first."""
    tags = _tags(tx)
    kinds = (col(CaseRevision.dataset_id), tags.c.value)
    query = select(*kinds, func.count(col(CaseRevision.id).distinct())).select_from(CaseRevision)
    rows = tx.db.exec(query.join(tags, true()).where(*_current(tx, ids)).group_by(*kinds))
    found: dict[str, list[TagCount]] = {id: [] for id in ids}
    for id, name, cases in sorted(rows, key=lambda row: (-row[2], row[1])):
        found[id].append(TagCount(name, cases))
    return found


def _current(tx: Tx, ids: list[str]) -> tuple[ColumnElement[bool], ...]:
    readable = permitted_ids(tx, Dataset, Permission.VIEW).where(col(Dataset.id).in_(ids))
    return col(CaseRevision.dataset_id).in_(readable), col(CaseRevision.until).is_(None)


def _tags(tx: Tx) -> TableValuedAlias:
    if tx.store.embedded:
        return func.json_each(CaseRevision.content, "$.tags").table_valued("value")
    return func.json_array_elements_text(_CONTENT["tags"]).table_valued("value")


def _mentions(text: str) -> ColumnElement[bool]:
    """As a pattern, because SQLite's `LIKE` knows the letter case of ASCII only."""
    if len(text) > MAX_SEARCH:
        raise invalid(f"Search for at most {MAX_SEARCH} characters.", "text")
    texts = [_CONTENT[name].as_string() for name in ("input", "reference_answer", "note")]
    pattern = "(?i)" + re.escape(storable(text))
    return or_(*(each.regexp_match(pattern) for each in (col(Case.key), *texts)))
