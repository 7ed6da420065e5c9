"""Notifications, and which of them each member wants."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.columns import Record, choice, identifier, reference, text
from rules.notifications import Channel, NotificationKind


class MailState(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"
    """A job that finds this sends nothing, since the mail may have left."""
    SENT = "sent"
    NOT_SENT = "not_sent"


class Mailed(Record):
    mail: MailState | None = choice(MailState, default=None)
    """None if it is not to be mailed."""
    mail_attempts: int = 0
    retry_at: datetime | None = Field(default=None, index=True)


class Notification(Mailed, table=True):
    __table_args__ = (UniqueConstraint("member_id", "key"), Index(None, "member_id", "id"))

    id: str = identifier("not")
    member_id: str = reference("member")
    key: str = text()
    kind: NotificationKind = choice(NotificationKind)
    subject_id: str
    about_id: str
    also_about_id: str | None = None
    """With `about_id`, the resources that the member must be able to see."""
    title: str = text()
    in_app: bool
    read_at: datetime | None = None


class Preference(SQLModel, table=True):
    __tablename__ = "notification_preference"

    member_id: str = reference("member", primary_key=True)
    kind: NotificationKind = choice(NotificationKind, primary_key=True)
    channel: Channel = choice(Channel, primary_key=True)
    enabled: bool
