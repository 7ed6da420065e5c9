"""What a mail says. Names that users chose go into its body alone."""

from dataclasses import dataclass, field

from sqlmodel import select

from models.access import Invitation, Member, Organisation, Person
from models.columns import now
from models.notifications import Notification
from rules.notifications import HEADINGS
from services.access import vault
from services.notifications.inbox import may_see
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Letter:
    to: str
    subject: str
    paragraphs: list[str] = field(repr=False)


def of_notification(tx: Tx, notification: Notification) -> Letter | None:
    """None if the caller, who is its member, may no longer see it."""
    if not may_see(tx, notification):
        return None
    address = select(Person.email).join(Member).where(Member.id == notification.member_id)
    console = tx.store.settings.public_url
    paragraphs = [
        notification.title,
        *([f"{console}/notifications"] if console else []),
        "Your notification preferences in Redraft say which mails you get.",
    ]
    return Letter(tx.db.exec(address).one(), HEADINGS[notification.kind], paragraphs)


def of_invitation(tx: Tx, invitation: Invitation) -> Letter | None:
    if invitation.sealed_link is None or invitation.expires_at <= now():
        return None
    inviter = tx.db.get_one(Member, invitation.invited_by).name
    organisation = tx.db.get_one(Organisation, invitation.organisation_id).name
    paragraphs = [
        f"{inviter} invites you to {organisation} on Redraft, as {invitation.role}.",
        vault.unseal(tx.store, invitation.sealed_link, invitation.email),
        f"The link works once, until {invitation.expires_at:%Y-%m-%d %H:%M} UTC.",
    ]
    return Letter(invitation.email, "You are invited", paragraphs)
