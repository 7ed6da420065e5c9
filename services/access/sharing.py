"""Who owns a resource of any kind, who sees it, and who has a grant on it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa
from sqlmodel import col, select

from models.access import Grant
from models.columns import Resource
from rules.errors import forbidden
from rules.permissions import ON_RESOURCES, Caller, GrantLevel, Permission, Visibility
from services.access.audit import audit
from services.access.callers import access_changed
from services.access.members import manages_members, present_member
from services.access.policy import allows, require_unnarrowed
from services.access.resources import require_resource, resource_tables
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Rights:
    permissions: list[Permission]
    can_share: bool


def rights_on(tx: Tx, ids: Collection[str]) -> dict[str, Rights]:
    """What the caller may do with each, by the same conditions that the use cases apply."""
    rights = dict.fromkeys(ids, Rights([], False))
    for prefix, table in resource_tables().items():
        if mine := [each for each in ids if each.startswith(f"{prefix}_")]:
            held = [allows(tx.caller, table, each) for each in ON_RESOURCES]
            query = sa.select(col(table.id), _shares(tx.caller, table), *held)
            for found, shares, *answers in tx.db.connection().execute(
                query.where(col(table.id).in_(mine))
            ):
                permissions = [each for each, yes in zip(ON_RESOURCES, answers, strict=True) if yes]
                rights[found] = Rights(permissions, bool(shares))
    return rights


def grants_on(tx: Tx, ids: Collection[str]) -> dict[str, list[Grant]]:
    """All grants for those who may share the resource, and one's own for the rest."""
    rights, grants = rights_on(tx, ids), defaultdict(list)
    query = select(Grant).where(col(Grant.resource_id).in_(ids)).order_by(col(Grant.member_id))
    for grant in tx.db.exec(query):
        if rights[grant.resource_id].can_share or grant.member_id == tx.caller.grantee_id:
            grants[grant.resource_id].append(grant)
    return grants


def set_visibility(tx: Tx, resource_id: str, visibility: Visibility) -> None:
    resource = _require_sharing(tx, resource_id)
    if resource.visibility is not visibility:
        resource.visibility = visibility
        _changed(tx, resource, "resource.visibility_set", visibility)


def set_grant(tx: Tx, resource_id: str, member_id: str, level: GrantLevel | None) -> None:
    """None takes the grant away."""
    resource, member = _require_sharing(tx, resource_id), present_member(tx, member_id)
    if level and member.id == tx.caller.member_id:
        raise forbidden("Nobody can give themselves a grant.")
    grant = tx.db.get(Grant, (member.id, resource.id))
    if level and (grant is None or grant.level is not level):
        tx.db.merge(Grant(member_id=member.id, resource_id=resource.id, level=level))
        _changed(tx, resource, "resource.granted", f"{level} to {member.name} ({member.id})")
    elif grant and level is None:
        tx.db.delete(grant)
        _changed(tx, resource, "resource.grant_removed", f"{member.name} ({member.id})")


def transfer(tx: Tx, resource_id: str, member_id: str) -> None:
    resource, member = _require_sharing(tx, resource_id), present_member(tx, member_id)
    if resource.owner_id != member.id:
        resource.owner_id = member.id
        _changed(tx, resource, "resource.transferred", f"to {member.name} ({member.id})")


def _shares(caller: Caller, table: type[Resource]) -> sa.ColumnElement[bool]:
    """Editing is not enough, or a builder could take over whatever the organisation sees."""
    if caller.narrowed:
        return sa.false()
    edits = allows(caller, table, Permission.EDIT)
    return (
        edits
        if manages_members(caller)
        else sa.and_(edits, col(table.owner_id) == caller.grantee_id)
    )


def _require_sharing(tx: Tx, resource_id: str) -> Resource:
    resource = require_resource(tx, resource_id)
    require_unnarrowed(tx)
    if not rights_on(tx, [resource.id])[resource.id].can_share:
        raise forbidden("Only an admin, or an owner who may edit it, can change who has access.")
    return resource


def _changed(tx: Tx, resource: Resource, action: str, detail: str) -> None:
    audit(tx, action, resource.id, detail)
    access_changed(tx)
    tx.emit(resource.id, "shared")
