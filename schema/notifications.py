"""Notifications and preferences."""

from datetime import datetime

import strawberry

from models import notifications as rows
from rules.notifications import HEADINGS, Channel, NotificationKind
from schema.context import Info
from schema.events import Change
from schema.payloads import Payload, result
from schema.views import Node, View, enum, field, find_node, node_type, resolved
from services.notifications import inbox
from services.notifications.preferences import Choices

enum(NotificationKind, "What a notification tells.")
enum(Channel, "How a notification arrives.", "NotificationChannel")


@node_type("not", inbox.notifications_by_id)
@strawberry.type(description="Something that the caller was told.")
class Notification(Node, View[rows.Notification]):
    kind: NotificationKind = field("What it tells.")
    title: str = field("What happened, in a sentence or two.")
    created_at: datetime = field("When it happened.")
    read_at: datetime | None = field("When it was marked as read.")

    @resolved("What to open: the suite's run, eval run, session or the like.")
    async def subject(self, info: Info) -> Node | None:
        return await find_node(info, self.row.subject_id)

    @resolved("The agent, dataset or other resource that it belongs to.")
    async def about(self, info: Info) -> Node | None:
        return await find_node(info, self.row.about_id)


@strawberry.type(description="Through which channels the caller receives one kind.")
class NotificationPreference:
    kind: NotificationKind = field("The kind.")
    label: str = field("The kind in words.")
    in_app: bool = field("Whether it is listed in `notifications`.")
    email: bool = field("Whether it is mailed, if `sendsMail`.")

    @staticmethod
    def all(chosen: Choices) -> list["NotificationPreference"]:
        return [
            NotificationPreference(
                kind=kind,
                label=HEADINGS[kind],
                in_app=chosen[kind, Channel.IN_APP],
                email=chosen[kind, Channel.EMAIL],
            )
            for kind in NotificationKind
        ]


@strawberry.type(description="A notification arrived, or some were marked as read.")
class NotificationEvent(Change):
    @resolved("The one that arrived.")
    async def notification(self, info: Info) -> Notification | None:
        return await find_node(info, self.row.subject_id)

    @resolved("How many are unread now.")
    async def unread_count(self, info: Info) -> int:
        return await info.context.read(inbox.unread_count)


@strawberry.type(description="The result of marking notifications as read.")
class NotificationsReadPayload(Payload):
    unread_count: int | None = result("How many stay unread.")


@strawberry.type(description="The result of a change to the preferences.")
class NotificationPreferencesPayload(Payload):
    preferences: list[NotificationPreference] | None = result("All of them.")
