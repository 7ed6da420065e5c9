"""Webhooks and their deliveries."""

from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from models import webhooks as rows
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import Payload, result
from schema.views import Node, View, enum, field, node_type, resolved
from services.webhooks import catalogue

enum(rows.DeliveryState, "How far a delivery is.")


@node_type("dlv", catalogue.deliveries_by_id)
@strawberry.type(description="One event for one webhook. Its id is the `webhook-id` header.")
class WebhookDelivery(Node, View[rows.Delivery]):
    payload: JSON = field("The body that is sent.")
    state: rows.DeliveryState = field("How far it is.")
    attempts: int = field("How often it was sent.")
    due_at: datetime | None = field("When it is sent next.")
    last_status: int | None = field("The status of the last reply.")
    last_error: str | None = field("Why there was no reply.")
    created_at: datetime = field("When it was queued.")


@node_type("whk", catalogue.webhooks_by_id)
@strawberry.type(description="An address that is told of events, signed as Standard Webhooks.")
class Webhook(Node, View[rows.Webhook]):
    name: str = field("Unique in the organisation.")
    url: str = field("Where it sends.")
    types: list[str] = field("The types that it sends, or their beginnings. Empty sends all.")
    paused_because: str | None = field("Why it sends nothing.")

    @resolved("What it sent in the last 30 days, newest first.")
    async def deliveries(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[WebhookDelivery]:
        return await connect(
            info,
            WebhookDelivery.of,
            lambda tx: catalogue.list_deliveries(tx, self.row.id),
            first,
            after,
        )


@strawberry.type(description="The result of a change to a webhook.")
class WebhookPayload(Payload):
    webhook: Webhook | None = result("The webhook. Null once it is deleted.")
    secret: str | None = result("A new webhook's signing secret. It is shown once.")


@strawberry.type(description="The result of a replay.")
class WebhookDeliveryPayload(Payload):
    delivery: WebhookDelivery | None = result("The new delivery.")
