"""The root, gathered from the `Subscriptions` of every module in this folder."""

import strawberry

import subscriptions
from models.discovery import modules_of

_PARTS = tuple(
    each.Subscriptions for each in modules_of(subscriptions) if hasattr(each, "Subscriptions")
)
Subscription = strawberry.type(
    type("Subscription", _PARTS, {}),
    description="Live changes. With `after`, every event after that cursor comes first, in order.",
)
