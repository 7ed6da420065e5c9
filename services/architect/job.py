"""The job in which the Architect answers: it reads by itself, and leaves a card for any action."""

from dataclasses import asdict
from typing import Any

from sqlmodel import func, select

from llm.helpers import architect
from llm.messages import ProviderError, Reply, ToolDefinition, ToolRequest, Turn
from models.access import AuditEntry
from models.architect import ArchitectChat, ArchitectMessage, CardState, ChatStatus, Speaker
from models.spending import Purpose
from rules.errors import Refusal, invalid
from rules.progress import WorkStatus
from services.architect.acting import ACTING
from services.architect.cards import ACTIONS, arguments_of, title_for
from services.architect.chats import add_message, messages_of, require_chat, set_status
from services.architect.reading import READING, READING_HELD_OUT
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.spending.profiles import Model, load_model
from services.work.execution import Halt, Work
from services.work.transaction import Tx

MAX_STEPS = 10
MAX_CALLS = 8
READERS = {tool.name: tool for tool in (*READING, *READING_HELD_OUT)}


async def answer(work: Work) -> None:
    if work.job.claims > 1:
        raise Halt("The answer was interrupted. Ask again.")
    account = Account(
        work.job.organisation_id, None, Purpose.IMPROVEMENT, work.subject_id, work.subject_id
    )
    tools = tuple(
        ToolDefinition(t.name, t.description, t.parameters) for t in (*READERS.values(), *ACTING)
    )
    ended = False
    async with Meter(work.store, account, lambda *_: None, work) as meter:
        for _ in range(MAX_STEPS):
            model, turns = await work.read(_so_far, work.subject_id)
            reply = await _ask(Gateway(meter, 1), model, turns, tools)
            erasures = await work.read(_erasures) if reply.tool_requests else None
            answers = [
                await work.read(_answer_to, call, n) for n, call in enumerate(reply.tool_requests)
            ]
            if ended := await work.write(_store, work.subject_id, reply, answers, erasures):
                break
    if not ended:
        raise Halt(f"The Architect did not come to an answer in {MAX_STEPS} steps.")
    await work.finish(_end, work.subject_id)


def halt(tx: Tx, chat_id: str, _: WorkStatus, reason: str) -> None:
    if chat := tx.db.get(ArchitectChat, chat_id):
        set_status(tx, chat, _resting(tx, chat), reason)


async def _ask(
    gateway: Gateway, model: Model, turns: list[Turn], tools: tuple[ToolDefinition, ...]
) -> Reply:
    try:
        return (
            await gateway.call(
                model, architect.request(turns, tools, model.context_tokens), repeatable=False
            )
        ).reply
    except ProviderError as error:
        raise Halt(f"The model '{model.name}' failed. {error.message}") from None


def _so_far(tx: Tx, chat_id: str) -> tuple[Model, list[Turn]]:
    chat = require_chat(tx, chat_id)
    return load_model(tx, chat.model), [_turn(message) for message in messages_of(tx, chat)]


def _turn(message: ArchitectMessage) -> Turn:
    calls = tuple(ToolRequest(**call) for call in message.calls)
    if message.speaker is Speaker.TOOL:
        return Turn("tool", message.content, answers=calls[0])
    role: Any = "user" if message.speaker is Speaker.PERSON else "assistant"
    return Turn(role, message.content, calls, provider_state=message.provider_state)


def _answer_to(tx: Tx, request: ToolRequest, number: int) -> dict[str, Any]:
    """The fields of its message. This transaction can only read, whatever the model asks for."""
    call = asdict(request)
    try:
        if number >= MAX_CALLS or request.name not in (*READERS, *ACTIONS):
            raise invalid(f"There is no such tool, or this is more than {MAX_CALLS} calls at once.")
        if request.name in ACTIONS:
            return {
                "calls": [call],
                "card_title": title_for(tx, call),
                "card_state": CardState.WAITING,
            }
        return {"calls": [call], "content": READERS[request.name].call(tx, arguments_of(call))}
    except Refusal as refusal:
        return {"calls": [call], "content": f"Refused: {refusal.message}"}


def _erasures(tx: Tx) -> int:
    erased = AuditEntry.organisation_id == tx.organisation_id, AuditEntry.action == "person.erased"
    return tx.db.exec(select(func.count()).select_from(AuditEntry).where(*erased)).one()


def _store(
    tx: Tx, chat_id: str, reply: Reply, answers: list[dict[str, Any]], erasures: int | None
) -> bool:
    """Whether it is the person's turn. `erasures` is how many there were before the tools read."""
    if answers and erasures != _erasures(tx):
        raise Halt("A person was erased while the Architect was reading. Ask again.")
    chat, calls = require_chat(tx, chat_id), [asdict(call) for call in reply.tool_requests]
    add_message(
        tx,
        chat,
        Speaker.ARCHITECT,
        content=reply.text,
        calls=calls,
        provider_state=reply.provider_state,
    )
    for fields in answers:
        add_message(tx, chat, Speaker.TOOL, **fields)
    return not answers or any("card_state" in fields for fields in answers)


def _end(tx: Tx, chat_id: str) -> None:
    chat = require_chat(tx, chat_id)
    set_status(tx, chat, _resting(tx, chat))


def _resting(tx: Tx, chat: ArchitectChat) -> ChatStatus:
    waiting = any(each.card_state is CardState.WAITING for each in messages_of(tx, chat))
    return ChatStatus.AWAITING_APPROVAL if waiting else ChatStatus.IDLE
