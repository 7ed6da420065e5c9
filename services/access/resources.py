"""What every kind of resource has in common when it is created."""

from typing import Any, TypeVar

from sqlmodel import select

from models.columns import Resource
from rules.errors import conflict
from rules.permissions import Permission
from rules.values import Name, Value
from services.access.policy import require_permission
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
