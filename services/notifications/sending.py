"""The one way in which a member is notified."""

from sqlmodel import select

from models.access import Member
from models.notifications import Notification
from rules.notifications import Channel, NotificationKind
from services.access.acting import acting_for
from services.notifications import mail
from services.notifications.inbox import may_see
from services.notifications.preferences import choices_of
from services.work.transaction import Tx


def notify(
    tx: Tx,
    member_id: str,
    kind: NotificationKind,
    subject_id: str,
    about_id: str,
    title: str,
    key: str,
    also_about_id: str | None = None,
) -> None:
    """Once for each member and `key`, through the channels that the member chose.

    It shows only while they may see the resources that it is about. `title` holds names and
    numbers, and never the text of a conversation. The transaction needs no caller.
    """
    member = tx.db.get_one(Member, member_id)
    told = select(Notification.id).where(
        Notification.member_id == member_id, Notification.key == key
    )
    if member.removed_at or tx.db.exec(told).first():
        return
    wanted = choices_of(tx, member_id)
    notification = Notification(
        organisation_id=member.organisation_id,
        member_id=member_id,
        key=key,
        kind=kind,
        subject_id=subject_id,
        about_id=about_id,
        also_about_id=also_about_id,
        title=title,
        in_app=wanted[kind, Channel.IN_APP],
    )
    by_mail = wanted[kind, Channel.EMAIL] and bool(member.person_id) and mail.is_configured(tx)
    with acting_for(tx, member_id) as theirs:
        _deliver(theirs, tx.add(notification), by_mail)


def _deliver(tx: Tx, notification: Notification, by_mail: bool) -> None:
    if not may_see(tx, notification):
        return
    if notification.in_app:
        tx.emit(notification.member_id, "notification.created", notification.id)
    if by_mail:
        mail.queue(tx, notification)
