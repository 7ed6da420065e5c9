"""What every kind of resource has in common."""

from functools import cache
from typing import Any, TypeVar

from sqlmodel import col, delete, select

import models.tables  # noqa: F401 (so that every kind of resource is defined)
from models.access import Grant
from models.columns import Resource
from rules.errors import conflict, not_found
from rules.permissions import Permission
from rules.values import Name, Value
from services.access.audit import audit
from services.access.callers import access_changed
from services.access.policy import require, require_permission
from services.work.transaction import Tx

R = TypeVar("R", bound=Resource)


class Named(Value):
    name: Name


def create_resource(tx: Tx, table: type[R], name: str, **fields: Any) -> R:
    """Add a resource that the caller owns, under a name that is free in the organisation."""
    require_permission(tx, Permission.CREATE)
    Named.parse({"name": name})
    taken = select(table.id).where(table.organisation_id == tx.organisation_id, table.name == name)
    if tx.db.exec(taken).first():
        raise conflict(f"The name '{name}' is taken.")
    fields |= {"organisation_id": tx.organisation_id, "owner_id": tx.caller.member_id}
    resource = tx.add(table(name=name, **fields))
    tx.emit(resource.id, "created")
    return resource


def record_deletion(tx: Tx, resource: Resource) -> None:
    """Nobody can see its own events any more, so subscribers hear of a change of access."""
    tx.db.exec(delete(Grant).where(col(Grant.resource_id) == resource.id))
    audit(tx, f"{resource.__tablename__}.deleted", resource.id, resource.name)
    tx.emit(resource.id, "deleted")
    access_changed(tx)


@cache
def resource_tables() -> dict[str, type[Resource]]:
    """Every kind of resource, by the prefix of its ids."""
    return {
        table.model_fields["id"].get_default(call_default_factory=True).partition("_")[0]: table
        for table in _tables_below(Resource)
    }


def require_resource(tx: Tx, resource_id: str) -> Resource:
    """A resource of any kind that the caller may see."""
    if table := resource_tables().get(resource_id.partition("_")[0]):
        return require(tx, table, resource_id, Permission.VIEW)
    raise not_found("The resource")


def _tables_below(base: type[Resource]) -> list[type[Resource]]:
    below = [table for kind in base.__subclasses__() for table in _tables_below(kind)]
    return [base, *below] if hasattr(base, "__table__") else below
