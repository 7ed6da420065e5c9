"""Approval cards. An action runs only here, in the transaction of the person who approves it."""

import json
from typing import Any

from sqlmodel import col, update

from models.access import AuditEntry
from models.architect import ArchitectChat, ArchitectMessage, CardState, ChatStatus
from models.columns import new_id
from rules.errors import Refusal, conflict, invalid, not_found
from rules.money import Price
from services.access.audit import audit
from services.architect.acting import ACTING
from services.architect.chats import DECLINED, chats_by_id, go_on, messages_of
from services.work.transaction import Tx

ACTIONS = {action.name: action for action in ACTING}


def arguments_of(call: dict[str, Any]) -> Any:
    try:
        return json.loads(call["arguments"] or "{}")
    except (ValueError, RecursionError):
        raise invalid("The arguments are not valid JSON.") from None


def title_for(tx: Tx, call: dict[str, Any]) -> str:
    """Refused if the arguments are wrong, or the price cannot be had with the caller's rights."""
    action = ACTIONS[call["name"]]
    arguments = action.arguments.parse(arguments_of(call))
    if action.price:
        action.price(tx, arguments)
    return action.title(tx, arguments)


def price_of(tx: Tx, card: ArchitectMessage) -> Price | None:
    """As it is now. None if it is free, or can no longer be done."""
    action = ACTIONS[card.calls[0]["name"]]
    if card.card_state is not CardState.WAITING or action.price is None:
        return None
    try:
        return action.price(tx, action.arguments.parse(arguments_of(card.calls[0])))
    except Refusal:
        return None


def decide(tx: Tx, card_id: str, approve: bool, confirmed: int) -> ArchitectChat:
    """A refusal by the use case leaves the card waiting, and changes nothing."""
    card = tx.db.get(ArchitectMessage, card_id)
    chat = chats_by_id(tx, [card.chat_id]).get(card.chat_id) if card else None
    if card is None or chat is None or card.card_state is None:
        raise not_found("The card")
    if card.card_state is not CardState.WAITING:
        raise conflict(f"This card is already {card.card_state}.")
    if chat.status is ChatStatus.WORKING:
        raise conflict("The Architect is still answering.")
    card.content = _carry_out(tx, chat, card, confirmed) if approve else DECLINED
    card.card_state = CardState.APPROVED if approve else CardState.DECLINED
    tx.emit(chat.id, "decided")
    if all(each.card_state is not CardState.WAITING for each in messages_of(tx, chat)):
        go_on(tx, chat)
    return chat


def _carry_out(tx: Tx, chat: ArchitectChat, card: ArchitectMessage, confirmed: int) -> str:
    (call,), before = card.calls, new_id("aud")
    if title_for(tx, call) != card.card_title:
        raise conflict("What this card would do has changed since. Decline it, and ask again.")
    result = ACTIONS[call["name"]].call(tx, arguments_of(call), confirmed)
    audit(tx, "architect.approved", chat.id, call["name"])
    written = (
        col(AuditEntry.organisation_id) == tx.organisation_id,
        col(AuditEntry.id) > before,
        col(AuditEntry.member_id) == tx.caller.member_id,
    )
    tx.db.exec(update(AuditEntry).where(*written).values(through_architect=True))
    return result
