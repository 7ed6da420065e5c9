"""Chats with the Architect."""

from datetime import datetime
from decimal import Decimal
from typing import cast

import strawberry
from strawberry.scalars import JSON

from models import architect as rows
from rules.money import to_usd
from schema.context import Info
from schema.events import Change
from schema.payloads import Payload, result
from schema.spending import Estimate
from schema.views import Node, View, enum, field, node_type, require_node, resolved
from services.architect import cards, chats
from services.spending.caps import spent_on

enum(rows.ChatStatus, "Whose turn it is.", "ArchitectChatStatus")
enum(rows.Speaker, "Who a message is from.")
enum(rows.CardState, "What the person decided.", "ArchitectCardState")


@strawberry.type(description="An action that the Architect asks to take.")
class ArchitectCard(View[rows.ArchitectMessage]):
    @resolved("What `architectCardDecide` takes.", name="id")
    def card_id(self) -> strawberry.ID:
        return strawberry.ID(self.row.id)

    @resolved("What it would do, in Redraft's own words.")
    def title(self) -> str:
        return self.row.card_title or ""

    @resolved("What the person decided.")
    def state(self) -> rows.CardState:
        return self.row.card_state or rows.CardState.WAITING

    @resolved("The Architect's reason.")
    def reason(self) -> str:
        return cards.arguments_of(self.row.calls[0])["reason"]

    @resolved("All that it would pass, such as a new agent's instructions.")
    def arguments(self) -> JSON:
        return cast(JSON, cards.arguments_of(self.row.calls[0]))

    @resolved("What it would cost now. Null if it is free.")
    async def estimate(self, info: Info) -> Estimate | None:
        price = await info.context.read(cards.price_of, self.row)
        return Estimate(**Estimate.amounts(price)) if price else None


@strawberry.type(description="One turn of a chat with the Architect.")
class ArchitectMessage(View[rows.ArchitectMessage]):
    speaker: rows.Speaker = field("Who it is from.")
    content: str = field("The words, or a tool's result.")
    created_at: datetime = field("When.")

    @resolved("The tool that a message of `TOOL` is from.")
    def tool(self) -> str | None:
        return self.row.calls[0]["name"] if self.row.speaker is rows.Speaker.TOOL else None

    @resolved("Its approval card, if the tool acts.")
    def card(self) -> ArchitectCard | None:
        return ArchitectCard.of(self.row) if self.row.card_state else None


@node_type("arc", chats.chats_by_id)
@strawberry.type(description="A chat with the Architect. Only its person sees it.")
class ArchitectChat(Node, View[rows.ArchitectChat]):
    title: str = field("The start of its first message.")
    model: str = field("The model profile that answers.")
    status: rows.ChatStatus = field("Whose turn it is.")
    problem: str | None = field("Why the last answer broke off.")
    created_at: datetime = field("When it began.")

    @resolved("Its messages, in order.")
    async def messages(self, info: Info) -> list[ArchitectMessage]:
        return [
            ArchitectMessage.of(x) for x in await info.context.read(chats.messages_of, self.row)
        ]

    @resolved("What its answers have cost, without the work that it started.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(spent_on, self.row.id))


@strawberry.type(description="The result of a change to a chat with the Architect.")
class ArchitectChatPayload(Payload):
    chat: ArchitectChat | None = result("The chat. Null once it is deleted.")


@strawberry.type(description="A message or a decision in a chat with the Architect.")
class ArchitectEvent(Change):
    @resolved("The chat as it is now.")
    async def chat(self, info: Info) -> ArchitectChat:
        return await require_node(info, self.row.topic)
