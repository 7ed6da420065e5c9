"""Chats with the Architect. Each is its person's alone."""

from typing import Any

from sqlmodel import col, false, func, select

from models.architect import ArchitectChat, ArchitectMessage, CardState, ChatStatus, Speaker
from rules.errors import conflict, invalid, not_found
from rules.money import NANOS_PER_USD
from rules.permissions import Permission
from rules.redaction import redact
from services.access.policy import require_permission, require_unnarrowed
from services.spending import caps
from services.spending.profiles import load_model
from services.work import outbox
from services.work.paging import Listing
from services.work.transaction import Tx

JOB = "architect"
MAX_MESSAGE = 20_000
MAX_MESSAGES = 400
MOST_PER_MESSAGE = 2 * NANOS_PER_USD
DECLINED = "The person did not approve this, and nothing was done."


def say(tx: Tx, chat_id: str | None, words: str, model: str | None) -> ArchitectChat:
    """Begin a chat or go on with one. A card that still waits is declined by it."""
    require_unnarrowed(tx)
    require_permission(tx, Permission.ASSISTANT_USE)
    if not words.strip() or len(words) > MAX_MESSAGE:
        raise invalid(f"A message has 1 to {MAX_MESSAGE:,} characters.", "text")
    chat = require_chat(tx, chat_id) if chat_id else _new_chat(tx, words, model)
    chat.model = load_model(tx, model or chat.model).name
    earlier = messages_of(tx, chat)
    if chat.status is ChatStatus.WORKING:
        raise conflict("The Architect is still answering.")
    if len(earlier) >= MAX_MESSAGES:
        raise invalid("This chat is full. Begin a new one.")
    for card in (each for each in earlier if each.card_state is CardState.WAITING):
        card.card_state, card.content = CardState.DECLINED, DECLINED
    add_message(tx, chat, Speaker.PERSON, content=redact(words))
    go_on(tx, chat)
    return chat


def go_on(tx: Tx, chat: ArchitectChat) -> None:
    caps.allow_more(tx, chat.id, MOST_PER_MESSAGE)
    outbox.enqueue(tx, JOB, chat.id)
    set_status(tx, chat, ChatStatus.WORKING)


def delete_chat(tx: Tx, chat_id: str) -> None:
    chat = require_chat(tx, chat_id)
    outbox.withdraw(tx, JOB, chat.id)
    tx.emit(chat.member_id, "architect.deleted")
    tx.db.delete(chat)


def add_message(tx: Tx, chat: ArchitectChat, speaker: Speaker, **fields: Any) -> ArchitectMessage:
    position = tx.db.exec(
        select(func.count()).where(col(ArchitectMessage.chat_id) == chat.id)
    ).one()
    tx.emit(chat.id, "message")
    return tx.add(
        ArchitectMessage(
            organisation_id=chat.organisation_id,
            chat_id=chat.id,
            position=position,
            speaker=speaker,
            **fields,
        )
    )


def set_status(tx: Tx, chat: ArchitectChat, status: ChatStatus, problem: str | None = None) -> None:
    chat.status, chat.problem = status, problem
    tx.emit(chat.id, status)


def list_chats(tx: Tx) -> Listing[ArchitectChat]:
    """What it has read stays in a chat, so reading that needs the same rights as then."""
    query = select(ArchitectChat).where(ArchitectChat.member_id == tx.caller.member_id)
    if tx.caller.narrowed or not tx.caller.holds(Permission.ASSISTANT_USE):
        query = query.where(false())
    return Listing(query, ArchitectChat.id)


def chats_by_id(tx: Tx, ids: list[str]) -> dict[str, ArchitectChat]:
    return {
        row.id: row
        for row in tx.db.exec(list_chats(tx).query.where(col(ArchitectChat.id).in_(ids)))
    }


def require_chat(tx: Tx, chat_id: str) -> ArchitectChat:
    if chat := chats_by_id(tx, [chat_id]).get(chat_id):
        return chat
    raise not_found("The chat")


def messages_of(tx: Tx, chat: ArchitectChat) -> list[ArchitectMessage]:
    query = select(ArchitectMessage).where(ArchitectMessage.chat_id == chat.id)
    return list(tx.db.exec(query.order_by(col(ArchitectMessage.position))))


def _new_chat(tx: Tx, words: str, model: str | None) -> ArchitectChat:
    if model is None:
        raise invalid("Name the model profile that the Architect should use.", "model")
    title = " ".join(redact(words).split())[:80]
    return tx.add(
        ArchitectChat(
            organisation_id=tx.organisation_id,
            member_id=tx.caller.member_id,
            title=title,
            model=model,
        )
    )
