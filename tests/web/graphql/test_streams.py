import asyncio
import threading
from collections.abc import AsyncIterator

import pytest
import strawberry

from resolvers.roots import Query
from rules.errors import conflict
from subscriptions.feeds import subscription
from tests.subscriptions.watching import WATCH, WATCH_ALL, cursor, emit, new_agent
from tests.web.serving import wait_until
from tests.web.sockets import connected, event_stream, opened
from web.graphql import websocket


@pytest.fixture
def counting(monkeypatch):
    """Serves a subscription that is a plain generator. The event is set when that has ended."""
    ended = threading.Event()

    @strawberry.type
    class Subscription:
        @subscription(int, "Counts to two.")
        async def count(self, then: str) -> AsyncIterator[int]:
            try:
                yield 1
                yield 2
                if then == "refuse":
                    raise conflict("No more.")
                if then == "wait":
                    await asyncio.Event().wait()
            finally:
                ended.set()

    schema = strawberry.Schema(Query, subscription=Subscription)
    for module in ("documents", "operations"):
        monkeypatch.setattr(f"web.graphql.{module}.schema", schema)
    return ended


def test_a_plain_generator_completes_or_ends_with_its_refusal(live, counting):
    with connected(live) as socket:
        socket.subscribe('subscription { count(then: "end") }')
        assert [socket.event(), socket.event()] == [1, 2]
        assert socket.receive() == {"id": "1", "type": "complete"}
        socket.subscribe('subscription { count(then: "refuse") }')
        assert [socket.event(), socket.event(), socket.error()] == [1, 2, "CONFLICT"]


def test_a_generator_is_closed_when_its_socket_client_completes(live, counting):
    with connected(live) as socket:
        socket.subscribe('subscription { count(then: "wait") }')
        assert socket.event() == 1
        socket.send("complete", id="1")
        assert counting.wait(20)


def test_a_generator_is_closed_when_its_stream_client_leaves(live, counting):
    with event_stream(live, 'subscription { count(then: "wait") }') as events:
        assert next(events) == {"event": "next", "data": {"data": {"count": 1}}}
    assert counting.wait(20)


def test_a_closed_socket_leaves_no_subscription_behind(live):
    with connected(live) as socket:
        socket.subscribe(WATCH_ALL)
        wait_until(lambda: live.app.state.relay.subscriptions == 1)
    wait_until(lambda: live.app.state.relay.subscriptions == 0)


def test_a_stream_resumes_after_its_last_event_id(api, live):
    agent = new_agent(api)
    emit(api, agent, "second")
    with event_stream(live, WATCH, id=agent, after="0") as events:
        last = next(events)["id"]
    with event_stream(live, WATCH, {"last-event-id": last}, id=agent, after="0") as events:
        assert next(events)["data"]["data"]["agentChanged"]["kind"] == "second"


def test_shutting_down_ends_streams_so_that_clients_come_back(api, live):
    with connected(live) as socket, event_stream(live, WATCH_ALL, after=cursor(api)) as events:
        live.loop.call_soon_threadsafe(live.app.state.relay.close)
        assert socket.close_code() == 1012
        assert list(events) == []


def test_a_subscription_needs_a_streaming_transport(live):
    assert live.post(WATCH_ALL).status_code == 406


def test_a_ping_gets_a_pong(live):
    with connected(live) as socket:
        socket.send("ping")
        assert socket.receive() == {"type": "pong"}


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ('{"type": "subscribe", "id": "1", "payload": {"query": "{ cursor }"}}', 4401),
        ('{"type": "connection_init"}', 4403),
        ('{"type": "connection_init", "payload": {"authorization": "Bearer \\ud800"}}', 4403),
        ('{"type": "connection_init", "payload": [1]}', 4400),
        ("not JSON", 4400),
        (b"bytes", 4400),
    ],
)
def test_a_socket_that_does_not_begin_with_a_valid_key_is_closed(live, message, code):
    with opened(live) as socket:
        socket.raw.send(message)
        assert socket.close_code() == code


def test_a_silent_socket_and_one_of_another_protocol_are_closed(live, monkeypatch):
    monkeypatch.setattr(websocket, "INIT_SECONDS", 0.01)
    with opened(live) as silent, opened(live, subprotocols=["graphql-ws"]) as older:
        assert (silent.close_code(), older.close_code()) == (4408, 4406)


@pytest.mark.parametrize(
    ("kind", "more", "code"),
    [
        ("connection_init", {}, 4429),
        ("subscribe", {"id": "1", "payload": {"query": "{ cursor }"}}, 4409),
        ("subscribe", {"id": "2", "payload": {}}, 4400),
        ("subscribe", {"id": [], "payload": {"query": "{ cursor }"}}, 4400),
        ("next", {"id": "1"}, 4400),
    ],
)
def test_a_breach_of_the_protocol_closes_the_socket(live, kind, more, code):
    with connected(live) as socket:
        socket.subscribe(WATCH_ALL)
        socket.send(kind, **more)
        assert socket.close_code() == code
