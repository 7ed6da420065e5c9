"""The job that sends a notification by e-mail, at most once."""

import asyncio
import logging
from datetime import timedelta
from typing import TYPE_CHECKING

from sqlmodel import col, select

from models.access import Member, Person
from models.columns import now
from models.notifications import MailState, Notification
from rules.errors import Refusal
from rules.notifications import HEADINGS
from rules.progress import WorkStatus
from services.access.acting import acting_for
from services.notifications.inbox import may_see
from services.work import outbox
from services.work.execution import Work
from services.work.settings import Settings
from services.work.store import Store
from services.work.transaction import Tx

if TYPE_CHECKING:
    from email.message import EmailMessage

JOB = "mail"
RETRY_MINUTES = (1, 5, 30, 120, 480)

log = logging.getLogger("redraft.mail")


def is_configured(tx: Tx) -> bool:
    return bool(tx.store.settings.smtp_url and tx.store.settings.mail_from)


def queue(tx: Tx, notification: Notification) -> None:
    """`tx` acts for the recipient, so that the job checks their rights when it sends."""
    outbox.enqueue(tx, JOB, notification.id)


async def send(work: Work) -> None:
    from services.notifications import smtp

    settings, claimed = work.store.settings, await work.write(_claim, work.subject_id)
    state = MailState.NOT_SENT
    if claimed and settings.smtp_url:
        message = _compose(settings, *claimed)
        try:
            async with work.paid_call():
                url = settings.smtp_url.get_secret_value()
                await asyncio.to_thread(smtp.send, url, message, claimed[1])
            state = MailState.SENT
        except (smtp.TryLater, OSError) as error:
            log.warning("Could not send %s: %s", work.subject_id, error)
            state = MailState.WAITING if isinstance(error, smtp.TryLater) else state
    await work.finish(_settle, work.subject_id, state)


def halt(tx: Tx, notification_id: str, status: WorkStatus, _: str) -> None:
    untouched = tx.db.get_one(Notification, notification_id).mail is MailState.WAITING
    again = untouched and status is WorkStatus.PAUSED
    _settle(tx, notification_id, MailState.WAITING if again else MailState.NOT_SENT)


async def retry_due(store: Store) -> None:
    for notification in await store.read(None, _due):
        await store.write(notification.organisation_id, _retry, notification.id)


def _claim(tx: Tx, notification_id: str) -> tuple[Notification, str] | None:
    notification = tx.db.get_one(Notification, notification_id)
    if notification.mail is not MailState.WAITING:
        return None
    if not (is_configured(tx) and may_see(tx, notification)):
        return None
    notification.mail = MailState.SENDING
    notification.mail_attempts += 1
    address = select(Person.email).join(Member).where(Member.id == notification.member_id)
    return notification, tx.db.exec(address).one()


def _settle(tx: Tx, notification_id: str, state: MailState) -> None:
    notification = tx.db.get_one(Notification, notification_id)
    notification.mail = state
    if state is MailState.WAITING and notification.mail_attempts > len(RETRY_MINUTES):
        notification.mail = MailState.NOT_SENT
    elif state is MailState.WAITING:
        minutes = RETRY_MINUTES[max(notification.mail_attempts - 1, 0)]
        notification.retry_at = now() + timedelta(minutes=minutes)


def _compose(settings: Settings, notification: Notification, address: str) -> "EmailMessage":
    """Names that users chose go into the body alone."""
    from email.message import EmailMessage
    from email.utils import format_datetime

    message = EmailMessage()
    message["From"], message["To"] = settings.mail_from, address
    message["Subject"] = f"Redraft: {HEADINGS[notification.kind]}"
    message["Date"] = format_datetime(notification.created_at)
    message["Message-ID"] = f"<{notification.id}@{message['From'].addresses[0].domain}>"
    message["Auto-Submitted"] = "auto-generated"
    link = [f"{settings.public_url}/notifications"] if settings.public_url else []
    footer = "Your notification preferences in Redraft say which mails you get."
    message.set_content("\n\n".join([notification.title, *link, footer]), cte="quoted-printable")
    return message


def _due(tx: Tx) -> list[Notification]:
    return list(
        tx.db.exec(select(Notification).where(col(Notification.retry_at) <= now()).limit(100))
    )


def _retry(tx: Tx, notification_id: str) -> None:
    notification = tx.db.get_one(Notification, notification_id)
    if notification.retry_at is None or notification.retry_at > now():
        return
    notification.retry_at = None
    try:
        with acting_for(tx, notification.member_id) as theirs:
            queue(theirs, notification)
    except Refusal:
        notification.mail = MailState.NOT_SENT
