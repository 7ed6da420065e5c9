"""What is stored of a member beside their runs: their name, address, chats and notes."""

from typing import Any

from sqlmodel import col, delete, select, update

from models.access import ApiKey, AuditEntry, Invitation, Link, Member, Person
from models.agents import Deployment
from models.architect import ArchitectChat, ArchitectMessage, Speaker
from models.chats import Approval
from models.notifications import Notification
from models.reviews import HumanGrade, ReviewItem
from models.sessions import Attempt
from models.suggestions import HelperRequest
from rules.errors import conflict
from services.access.members import remove_member
from services.erasure.rows import ERASED, drop, having, overwrite
from services.work.transaction import Tx

_NOTES: tuple[tuple[Any, Any], ...] = (
    (HumanGrade.graded_by, HumanGrade.note),
    (ReviewItem.settled_by, ReviewItem.note),
    (Approval.decided_by, Approval.note),
    (Deployment.member_id, Deployment.override_reason),
)
"""Who wrote it, and what."""


def guidance_by(tx: Tx, member: Member) -> dict[str, str]:
    """Their notes to the improver, by the request that read each."""
    notes = select(HelperRequest.id, Attempt.note).join_from(Attempt, HelperRequest)
    theirs = notes.where(HelperRequest.requested_by == member.id, Attempt.note != "")
    return dict(tx.db.exec(theirs).all())


def profile_of(tx: Tx, member: Member) -> dict[str, Any]:
    person = tx.db.get(Person, member.person_id or "")
    chats = having(tx, ArchitectChat.id, ArchitectChat.member_id, [member.id])
    spoken = ArchitectMessage.speaker == Speaker.PERSON
    notes = (each for by, note in _NOTES for each in having(tx, note, by, [member.id]))
    return {
        "name": member.name,
        "email": person and person.email,
        "role": member.role,
        "architect_messages": having(
            tx, ArchitectMessage.content, ArchitectMessage.chat_id, chats, spoken
        ),
        "notes": [*filter(None, notes), *guidance_by(tx, member).values()],
    }


def erase_member(tx: Tx, member: Member) -> None:
    """What they decided stays, under no name. Their account stays if another team has them."""
    if member.id == tx.caller.member_id:
        raise conflict("Ask another owner or admin to erase you.")
    if member.removed_at is None:
        remove_member(tx, member.id)
    keys = having(tx, ApiKey.id, ApiKey.member_id, [member.id])
    overwrite(tx, ApiKey.id, keys, name=ERASED)
    overwrite(tx, AuditEntry.subject_id, [member.id, *keys], detail="")
    _blank_audit(tx, member.id)  # Sharing names them beside their id.
    overriding = AuditEntry.action == "environment.overridden"
    overwrite(tx, AuditEntry.member_id, [member.id], overriding, detail="")
    for by, note in _NOTES:
        overwrite(tx, by, [member.id], note.is_not(None), **{note.key: ERASED})
    for column in (Notification.member_id, Link.member_id):
        drop(tx, column, [member.id])
    person = tx.db.get(Person, member.person_id or "")
    member.name, member.person_id = ERASED, None
    if person:
        _forget_address(tx, person)


def _blank_audit(tx: Tx, naming: str) -> None:
    here = col(AuditEntry.organisation_id) == tx.organisation_id
    named = col(AuditEntry.detail).contains(naming, autoescape=True)
    tx.db.exec(update(AuditEntry).where(here, named).values(detail=""))


def _forget_address(tx: Tx, person: Person) -> None:
    _blank_audit(tx, person.email)
    invited = col(Invitation.email) == person.email
    tx.db.exec(
        delete(Invitation).where(invited, col(Invitation.organisation_id) == tx.organisation_id)
    )
    if not having(tx, Member.id, Member.person_id, [person.id]):
        tx.db.delete(person)
