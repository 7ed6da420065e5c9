"""Who did what."""

from models.access import AuditEntry
from services.work.transaction import Tx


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
