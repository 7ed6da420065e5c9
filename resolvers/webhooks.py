"""Webhooks."""

import strawberry
from strawberry import ID

from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.views import resolved
from schema.webhooks import Webhook, WebhookDelivery, WebhookDeliveryPayload, WebhookPayload
from services.webhooks import catalogue


@strawberry.type
class Queries:
    @resolved("The organisation's webhooks, by name. Needs `connections:manage`.")
    async def webhooks(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Webhook]:
        return await connect(info, Webhook.of, catalogue.list_webhooks, first, after)


@strawberry.type
class Mutations:
    @mutation("Send events to an address from now on. For another address, create another.")
    async def webhook_create(
        self, info: Info, name: str, url: str, types: list[str] | None = None
    ) -> WebhookPayload:
        webhook, secret = await info.context.write(catalogue.create_webhook, name, url, types or ())
        return WebhookPayload(webhook=Webhook.of(webhook), secret=secret)

    @mutation("Change a webhook's types, or pause or resume it. It then sends with your rights.")
    async def webhook_update(
        self, info: Info, id: ID, types: list[str] | None = None, paused: bool | None = None
    ) -> WebhookPayload:
        return WebhookPayload(
            webhook=Webhook.of(
                await info.context.write(catalogue.update_webhook, id, types, paused)
            )
        )

    @mutation("Delete a webhook with its deliveries.")
    async def webhook_delete(self, info: Info, id: ID) -> WebhookPayload:
        await info.context.write(catalogue.delete_webhook, id)
        return WebhookPayload()

    @mutation("Send a delivery's event again, under a new id.")
    async def webhook_delivery_replay(self, info: Info, id: ID) -> WebhookDeliveryPayload:
        return WebhookDeliveryPayload(
            delivery=WebhookDelivery.of(await info.context.write(catalogue.replay, id))
        )
