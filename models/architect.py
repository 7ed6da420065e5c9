"""A person's chats with the Architect."""

from enum import StrEnum
from typing import Any

from sqlalchemy import Index

from models.columns import Record, choice, data, identifier, reference, text


class ChatStatus(StrEnum):
    IDLE = "idle"
    WORKING = "working"
    AWAITING_APPROVAL = "awaiting_approval"


class ArchitectChat(Record, table=True):
    __tablename__ = "architect_chat"
    __table_args__ = (Index(None, "member_id", "id"),)

    id: str = identifier("arc")
    member_id: str = reference("member")
    title: str = text()
    model: str = text()
    status: ChatStatus = choice(ChatStatus, default=ChatStatus.IDLE)
    problem: str | None = text(default=None)


class Speaker(StrEnum):
    PERSON = "person"
    ARCHITECT = "architect"
    TOOL = "tool"


class CardState(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"


class ArchitectMessage(Record, table=True):
    """A tool's message is its result. One for an action is an approval card until it has that."""

    __tablename__ = "architect_message"
    __table_args__ = (Index(None, "chat_id", "position", unique=True),)

    id: str = identifier("arm")
    chat_id: str = reference("architect_chat", ondelete="CASCADE")
    position: int
    speaker: Speaker = choice(Speaker)
    content: str = text(default="")
    calls: list[dict[str, Any]] = data(default_factory=list)
    """What the Architect asked for, or the one call that a tool answers."""
    provider_state: str | None = text(default=None)
    card_title: str | None = text(default=None)
    card_state: CardState | None = choice(CardState, default=None)
