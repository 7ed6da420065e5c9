"""Who did what."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, select

from models.access import AuditEntry
from models.columns import first_id_at
from rules.permissions import Permission
from services.access.policy import require_permission
from services.work.paging import Listing
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class AuditFilter:
    action: str | None = None
    """A whole action, or the noun before its dot."""
    member: str | None = None
    subject: str | None = None
    since: datetime | None = None
    until: datetime | None = None


def audit(tx: Tx, action: str, subject_id: str, detail: str = "") -> None:
    """`detail` holds names and numbers, and never the text of a conversation."""
    caller = tx.caller
    tx.db.add(
        AuditEntry(
            organisation_id=caller.organisation_id,
            member_id=caller.member_id,
            key_id=caller.key_id,
            action=action,
            subject_id=subject_id,
            detail=detail,
        )
    )


def record_change(tx: Tx, action: str, subject_id: str, detail: str = "") -> None:
    """Audit a change to something of the whole organisation, and tell its subscribers."""
    audit(tx, action, subject_id, detail)
    tx.emit(tx.organisation_id, action, subject_id)


def list_audit(tx: Tx, only: AuditFilter) -> Listing[AuditEntry]:
    require_permission(tx, Permission.AUDIT_VIEW)
    query = select(AuditEntry).where(AuditEntry.organisation_id == tx.organisation_id)
    if only.action:
        action = col(AuditEntry.action)
        query = query.where(
            (action == only.action) | action.startswith(f"{only.action}.", autoescape=True)
        )
    if only.member:
        query = query.where(AuditEntry.member_id == only.member)
    if only.subject:
        query = query.where(AuditEntry.subject_id == only.subject)
    if only.since:
        query = query.where(AuditEntry.id >= first_id_at("aud", only.since))
    if only.until:
        query = query.where(AuditEntry.id < first_id_at("aud", only.until))
    return Listing(query, AuditEntry.id)
