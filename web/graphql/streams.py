"""An operation as a stream of frames, for the transports that stay open."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from graphql import OperationType
from starlette.datastructures import State

from rules.errors import forbidden
from schema.context import Context
from subscriptions.delivery import Subscriber
from subscriptions.feeds import Feed
from subscriptions.relay import Listener, Relay
from subscriptions.sharing import rights_of
from subscriptions.topics import Frame, Offer
from web.graphql.operations import Operation


async def frames(
    state: State,
    listener: Listener,
    operation: Operation,
    start: int,
    resume: str | None = None,
    offer: Offer = lambda _: False,
) -> AsyncGenerator[Frame]:
    """A feed begins after `resume`, or else after its own cursor, or else after `start`."""
    relay: Relay = state.relay
    caller = listener.current()
    if operation.kind is not OperationType.SUBSCRIPTION:
        yield Frame(await operation.answer(Context(relay.store, caller)))
        return
    with state.quotas.holding(caller, "subscriptions"):
        async with aclosing(await operation.source(Context(relay.store, caller))) as source:
            async for item in source:
                if isinstance(item, Feed):
                    feed = replace(item, after=resume or item.after)
                    break
                # The generator goes on with the rights that it began with.
                if rights_of(listener.current()) != rights_of(caller):
                    raise forbidden("Your rights have changed.")
                yield Frame(await operation.answer(Context(relay.store, caller), item))
            else:
                return
        subscriber = Subscriber(relay, listener, feed, operation.shape, operation.answer, offer)
        async with aclosing(subscriber.frames(start)) as followed:
            async for frame in followed:
                yield frame
