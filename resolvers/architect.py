"""Talking to the Architect."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import to_nanos, to_usd
from schema.architect import ArchitectChat, ArchitectChatPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.views import resolved
from services.architect import cards, chats


@strawberry.type
class Queries:
    @resolved("The caller's chats with the Architect, newest first.")
    async def architect_chats(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[ArchitectChat]:
        return await connect(info, ArchitectChat.of, chats.list_chats, first, after)

    @resolved("The most that one answer of the Architect can cost.")
    def architect_answer_limit_usd(self) -> Decimal:
        return to_usd(chats.MOST_PER_MESSAGE)


@strawberry.type
class Mutations:
    @mutation(
        "Say something in a chat, or begin one with a `model`. "
        "An answer costs at most `architectAnswerLimitUsd`."
    )
    async def architect_say(
        self, info: Info, text: str, chat: ID | None = None, model: str | None = None
    ) -> ArchitectChatPayload:
        return ArchitectChatPayload(
            chat=ArchitectChat.of(await info.context.write(chats.say, chat, text, model))
        )

    @mutation("Approve or decline a card. `confirmedUsd` is the `atMostUsd` of its estimate.")
    async def architect_card_decide(
        self, info: Info, id: ID, approve: bool, confirmed_usd: Decimal | None = None
    ) -> ArchitectChatPayload:
        chat = await info.context.write(
            cards.decide, id, approve, to_nanos(confirmed_usd or Decimal(0))
        )
        return ArchitectChatPayload(chat=ArchitectChat.of(chat))

    @mutation("Delete a chat. Its costs, and what was approved in it, stay.")
    async def architect_chat_delete(self, info: Info, id: ID) -> ArchitectChatPayload:
        await info.context.write(chats.delete_chat, id)
        return ArchitectChatPayload()
