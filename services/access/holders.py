"""Whose rights go beyond their role."""

from collections.abc import Iterator

from sqlalchemy import union
from sqlmodel import col, select

from models.access import Grant, Member
from models.columns import Resource
from services.work.transaction import Tx


def owners_and_grantees(tx: Tx) -> frozenset[str]:
    """The organisation's members who own a resource or hold a grant on one."""
    granted = select(Grant.member_id).join(Member, col(Member.id) == Grant.member_id)
    owning = (
        select(table.owner_id).where(table.organisation_id == tx.organisation_id)
        for table in _tables(Resource)
    )
    query = union(granted.where(Member.organisation_id == tx.organisation_id), *owning)
    return frozenset(tx.db.connection().scalars(query))


def _tables(kind: type[Resource]) -> Iterator[type[Resource]]:
    if hasattr(kind, "__table__"):
        yield kind
    for each in kind.__subclasses__():
        yield from _tables(each)
