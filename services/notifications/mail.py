"""The job that sends a notification or an invitation by e-mail, at most once."""

import asyncio
import logging
from datetime import timedelta

from sqlmodel import col, select

from models.access import Invitation
from models.columns import now
from models.notifications import MailState, Notification
from rules.errors import Refusal
from rules.progress import WorkStatus
from services.access import vault
from services.access.acting import acting_for
from services.access.invitations import Invited
from services.notifications import letters
from services.work import outbox
from services.work.execution import Work
from services.work.store import Store
from services.work.transaction import Tx

JOB = "mail"
RETRY_MINUTES = (1, 5, 30, 120, 480)

log = logging.getLogger("redraft.mail")

Mail = Notification | Invitation


def is_configured(tx: Tx) -> bool:
    return bool(tx.store.settings.smtp_url and tx.store.settings.mail_from)


def queue(tx: Tx, mail: Mail) -> None:
    """`tx` acts for the notified member or the inviter, whose rights the job checks again."""
    mail.mail = MailState.WAITING
    outbox.enqueue(tx, JOB, mail.id)


def send_invitation(tx: Tx, invited: Invited) -> None:
    """Without a public address its link is only a path, which would lead nowhere from a mail."""
    if is_configured(tx) and tx.store.settings.public_url:
        invitation = invited.invitation
        invitation.sealed_link = vault.seal(tx.store, invited.link, invitation.email)
        queue(tx, invitation)


async def send(work: Work) -> None:
    from services.notifications import smtp

    letter, state = await work.write(_claim, work.subject_id), MailState.NOT_SENT
    if letter:
        try:
            async with work.paid_call():
                await asyncio.to_thread(smtp.send, work.store.settings, work.subject_id, letter)
            state = MailState.SENT
        except (smtp.TryLater, OSError) as error:
            log.warning("Could not send %s: %s", work.subject_id, error)
            state = MailState.WAITING if isinstance(error, smtp.TryLater) else state
    await work.finish(_settle, work.subject_id, state)


def halt(tx: Tx, mail_id: str, status: WorkStatus, _: str) -> None:
    mail = _find(tx, mail_id)
    again = mail and mail.mail is MailState.WAITING and status is WorkStatus.PAUSED
    _settle(tx, mail_id, MailState.WAITING if again else MailState.NOT_SENT)


async def retry_due(store: Store) -> None:
    for organisation_id, mail_id in await store.read(None, _due):
        await store.write(organisation_id, _retry, mail_id)


def _find(tx: Tx, mail_id: str) -> Mail | None:
    """None if it was revoked, accepted or erased meanwhile."""
    return tx.db.get(Notification, mail_id) or tx.db.get(Invitation, mail_id)


def _claim(tx: Tx, mail_id: str) -> letters.Letter | None:
    mail = _find(tx, mail_id)
    if mail is None or mail.mail is not MailState.WAITING or not is_configured(tx):
        return None
    mail.mail = MailState.SENDING
    mail.mail_attempts += 1
    if isinstance(mail, Invitation):
        return letters.of_invitation(tx, mail)
    return letters.of_notification(tx, mail)


def _settle(tx: Tx, mail_id: str, state: MailState) -> None:
    if (mail := _find(tx, mail_id)) is None:
        return
    gives_up = state is MailState.WAITING and mail.mail_attempts > len(RETRY_MINUTES)
    mail.mail = MailState.NOT_SENT if gives_up else state
    if mail.mail is MailState.WAITING:
        mail.retry_at = now() + timedelta(minutes=RETRY_MINUTES[max(mail.mail_attempts - 1, 0)])
    elif isinstance(mail, Invitation):
        mail.sealed_link = None
        tx.emit(mail.organisation_id, f"invitation.{mail.mail}")


def _due(tx: Tx) -> list[tuple[str, str]]:
    queries = (
        select(table.organisation_id, table.id).where(col(table.retry_at) <= now()).limit(100)
        for table in (Notification, Invitation)
    )
    return [row for query in queries for row in tx.db.exec(query)]


def _retry(tx: Tx, mail_id: str) -> None:
    mail = _find(tx, mail_id)
    if mail is None or mail.retry_at is None or mail.retry_at > now():
        return
    mail.retry_at = None
    member_id = mail.invited_by if isinstance(mail, Invitation) else mail.member_id
    try:
        with acting_for(tx, member_id) as theirs:
            queue(theirs, mail)
    except Refusal:
        _settle(tx, mail_id, MailState.NOT_SENT)
