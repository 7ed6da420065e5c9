"""The caller's notifications and preferences."""

import strawberry
from strawberry import ID

from rules.notifications import Channel, NotificationKind
from schema.connections import Connection, connect
from schema.context import Info
from schema.notifications import (
    Notification,
    NotificationPreference,
    NotificationPreferencesPayload,
    NotificationsReadPayload,
)
from schema.payloads import mutation
from schema.views import resolved
from services.notifications import inbox, mail, preferences


@strawberry.type
class Queries:
    @resolved("The caller's notifications, newest first.")
    async def notifications(
        self, info: Info, unread: bool = False, first: int | None = None, after: str | None = None
    ) -> Connection[Notification]:
        return await connect(
            info, Notification.of, lambda tx: inbox.list_notifications(tx, unread), first, after
        )

    @resolved("How many of the caller's notifications are unread.")
    async def unread_notifications(self, info: Info) -> int:
        return await info.context.read(inbox.unread_count)

    @resolved("What the caller receives, for each kind.")
    async def notification_preferences(self, info: Info) -> list[NotificationPreference]:
        return NotificationPreference.all(await info.context.read(preferences.own_choices))

    @resolved("Whether this installation is set up to send e-mail.")
    async def sends_mail(self, info: Info) -> bool:
        return await info.context.read(mail.is_configured)


@strawberry.type
class Mutations:
    @mutation("Mark these notifications as read, or without `ids` all of them.")
    async def notifications_mark_read(
        self, info: Info, ids: list[ID] | None = None
    ) -> NotificationsReadPayload:
        chosen = None if ids is None else [str(each) for each in ids]
        return NotificationsReadPayload(
            unread_count=await info.context.write(inbox.mark_read, chosen)
        )

    @mutation("Choose whether the caller receives a kind through a channel, from now on.")
    async def notification_preference_set(
        self, info: Info, kind: NotificationKind, channel: Channel, enabled: bool
    ) -> NotificationPreferencesPayload:
        chosen = await info.context.write(preferences.choose, kind, channel, enabled)
        return NotificationPreferencesPayload(preferences=NotificationPreference.all(chosen))
