"""The one place where permissions turn into conditions on rows."""

import re
from collections.abc import Collection, Iterable
from typing import TypeVar

from sqlalchemy import ColumnElement, and_, false, or_, true
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.access import Grant
from models.columns import Resource
from rules.errors import Refusal, forbidden, not_found
from rules.permissions import GRANTS, Caller, Permission, Reach, Visibility
from services.work.transaction import Tx

R = TypeVar("R", bound=Resource)


def allows(caller: Caller, table: type[Resource], *needed: Permission) -> ColumnElement[bool]:
    """The rows of `table` on which the caller holds every one of these permissions."""
    conditions = [
        col(table.organisation_id) == caller.organisation_id,
        col(table.deleted_at).is_(None),
    ]
    if caller.only_resource is not None:
        conditions.append(col(table.id) == caller.only_resource)
    return and_(*conditions, *(_covers(caller, table, permission) for permission in needed))


def permitted(tx: Tx, table: type[R], *needed: Permission) -> SelectOfScalar[R]:
    return select(table).where(allows(tx.caller, table, *needed))


def permitted_ids(tx: Tx, table: type[Resource], *needed: Permission) -> SelectOfScalar[str]:
    """For narrowing what belongs to a resource: `col(Run.agent_id).in_(permitted_ids(...))`."""
    return select(table.id).where(allows(tx.caller, table, *needed)).correlate(None)


def may(tx: Tx, table: type[Resource], resource_id: str, *needed: Permission) -> bool:
    query = permitted_ids(tx, table, *needed).where(table.id == resource_id)
    return tx.db.exec(query).first() is not None


def require(tx: Tx, table: type[R], resource_id: str, *needed: Permission) -> R:
    """The resource, or `FORBIDDEN` if the caller can only see it, or else `NOT_FOUND`."""
    wanted = table.id == resource_id
    if found := tx.db.exec(permitted(tx, table, *needed).where(wanted)).first():
        return found
    noun = noun_of(table)
    if not may(tx, table, resource_id, Permission.VIEW):
        raise not_found(f"The {noun}")
    lacking = [each for each in needed if not may(tx, table, resource_id, each)]
    raise forbidden(f"This needs {' and '.join(lacking)} on the {noun}.")


def require_permission(tx: Tx, permission: Permission) -> None:
    if not tx.caller.holds(permission):
        raise forbidden(f"This needs {permission}.")


def require_unnarrowed(tx: Tx) -> None:
    """For whatever gives access, by which a narrowed key could get round its limits."""
    if tx.caller.narrowed:
        raise forbidden("A narrowed key cannot manage keys, members or sharing.")


def visible(tx: Tx, table: type[R], ids: Collection[str]) -> dict[str, R]:
    query = permitted(tx, table, Permission.VIEW).where(col(table.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def find_named(tx: Tx, table: type[R], name: str) -> R | None:
    return tx.db.exec(permitted(tx, table, Permission.VIEW).where(table.name == name)).first()


def named(tx: Tx, table: type[R], name: str) -> R:
    if found := find_named(tx, table, name):
        return found
    refusal = not_found(f"The {noun_of(table)} '{name}'")
    seen = tx.db.exec(select(table.name).where(allows(tx.caller, table, Permission.VIEW)))
    raise Refusal(refusal.code, refusal.message + did_you_mean(name, seen))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to add to a refusal, or nothing."""
    from difflib import get_close_matches

    return "".join(f" Did you mean '{near}'?" for near in get_close_matches(name[:200], known, 1))


def noun_of(table: type[Resource]) -> str:
    return re.sub(r"\B(?=[A-Z])", " ", table.__name__).lower()


def _covers(caller: Caller, table: type[Resource], permission: Permission) -> ColumnElement[bool]:
    reach = caller.reach(permission)
    if reach is Reach.ALL:
        return true()
    ways: list[ColumnElement[bool]] = []
    if reach >= Reach.OWN:
        ways.append(col(table.owner_id) == caller.grantee_id)
    if reach >= Reach.SHARED:
        ways.append(col(table.visibility) == Visibility.ORGANISATION)
    levels = [level for level, given in GRANTS.items() if permission in given]
    if levels and caller.within_key(permission):
        granted = select(Grant.resource_id).where(
            Grant.member_id == caller.grantee_id, col(Grant.level).in_(levels)
        )
        ways.append(col(table.id).in_(granted))
    return or_(false(), *ways)
