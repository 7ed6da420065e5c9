"""Whose rights go beyond their role."""

from sqlalchemy import union
from sqlmodel import col, select

from models.access import Grant, Member
from services.access.resources import resource_tables
from services.work.transaction import Tx


def owners_and_grantees(tx: Tx) -> frozenset[str]:
    """The organisation's members who own a resource or hold a grant on one."""
    granted = select(Grant.member_id).join(Member, col(Member.id) == Grant.member_id)
    owning = (
        select(table.owner_id).where(table.organisation_id == tx.organisation_id)
        for table in resource_tables().values()
    )
    query = union(granted.where(Member.organisation_id == tx.organisation_id), *owning)
    return frozenset(tx.db.connection().scalars(query))
