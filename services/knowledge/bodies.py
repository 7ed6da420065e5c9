"""Skills and context files: named texts with numbered versions."""

from collections.abc import Sequence
from typing import TypeVar

from sqlmodel import col, delete, select

from models.columns import now
from models.knowledge import Body, BodyVersion, KnowledgeBase
from rules.diff import DiffLine, line_diff
from rules.errors import conflict, not_found
from rules.permissions import Permission, Visibility
from rules.spec import NamedText
from services.access.audit import audit
from services.access.policy import permitted, permitted_ids, require
from services.access.resources import create_resource, record_deletion
from services.knowledge.changes import MaterialChanged, MaterialDeleting
from services.work.paging import Listing
from services.work.transaction import Tx

B = TypeVar("B", bound=Body)

NOUNS = {"skills": "skill", "context_files": "context file", "knowledge": "knowledge base"}


def list_bodies(tx: Tx, table: type[B]) -> Listing[B]:
    return Listing(permitted(tx, table, Permission.VIEW), table.name, newest_first=False)


def list_versions(tx: Tx, table: type[Body], resource_id: str) -> Listing[BodyVersion]:
    seen = permitted_ids(tx, table, Permission.VIEW).where(table.id == resource_id)
    query = select(BodyVersion).where(col(BodyVersion.resource_id).in_(seen))
    return Listing(query, BodyVersion.number)


def diff_versions(
    tx: Tx, table: type[Body], resource_id: str, old: int, new: int
) -> list[DiffLine]:
    query = list_versions(tx, table, resource_id).query.where(
        col(BodyVersion.number).in_((old, new))
    )
    bodies = {version.number: version.body for version in tx.db.exec(query)}
    if missing := {old, new} - bodies.keys():
        raise not_found(f"Version {min(missing)}")
    return line_diff(bodies[old], bodies[new])


def load(tx: Tx, table: type[B], names: Sequence[str]) -> list[B]:
    """What an agent is bound to, in order. It is part of the agent, whoever runs that."""
    if not names:
        return []
    wanted = table.organisation_id == tx.organisation_id, col(table.name).in_(names)
    rows = {row.name: row for row in tx.db.exec(select(table).where(*wanted))}
    if missing := [name for name in names if name not in rows]:
        raise not_found(f"The {NOUNS[table.place]} '{missing[0]}'")
    return [rows[name] for name in names]


def require_bindable(tx: Tx, table: type[Body | KnowledgeBase], names: Sequence[str]) -> None:
    """Only those who may use a thing may bind it."""
    for name in names:
        if not tx.db.exec(permitted_ids(tx, table, Permission.RUN).where(table.name == name)).all():
            raise not_found(f"The {NOUNS[table.place]} '{name}'")


def create_body(
    tx: Tx,
    table: type[B],
    name: str,
    description: str,
    body: str,
    visibility: Visibility = Visibility.ORGANISATION,
) -> B:
    text = NamedText.parse({"name": name, "description": description, "body": body})
    row = create_resource(
        tx, table, name, description=text.description, body=text.body, visibility=visibility
    )
    _keep_version(tx, row)
    return row


def update_body(
    tx: Tx,
    table: type[B],
    resource_id: str,
    version: int,
    description: str | None = None,
    body: str | None = None,
) -> B:
    """It takes effect at once. `version` is the one that the change was based on."""
    row = require(tx, table, resource_id, Permission.EDIT)
    if row.version != version:
        raise conflict(
            f"The {NOUNS[table.place]} is at version {row.version}, and this change was based on "
            f"{version}. Read it again."
        )
    description = row.description if description is None else description
    body = row.body if body is None else body
    text = NamedText.parse({"name": row.name, "description": description, "body": body})
    if (text.description, text.body) != (row.description, row.body):
        row.description, row.body, row.updated_at = text.description, text.body, now()
        row.version += 1
        _keep_version(tx, row)
        tx.announce(MaterialChanged(row))
        tx.emit(row.id, "changed")
    return row


def delete_body(tx: Tx, table: type[Body], resource_id: str) -> None:
    row = require(tx, table, resource_id, Permission.EDIT)
    tx.announce(MaterialDeleting(row))
    tx.db.exec(delete(BodyVersion).where(col(BodyVersion.resource_id) == row.id))
    record_deletion(tx, row)
    tx.db.delete(row)


def _keep_version(tx: Tx, row: Body) -> None:
    tx.add(
        BodyVersion(
            organisation_id=row.organisation_id,
            resource_id=row.id,
            number=row.version,
            description=row.description,
            body=row.body,
            written_by=tx.caller.member_id,
        )
    )
    audit(tx, f"{row.__tablename__}.saved", row.id, f"{row.name} v{row.version}")
