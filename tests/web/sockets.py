"""Clients of the two streaming protocols, small enough to show every message."""

import json
from contextlib import contextmanager
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect


@dataclass
class Socket:
    raw: ClientConnection

    def send(self, kind, **more):
        self.raw.send(json.dumps({"type": kind, **more}))

    def receive(self):
        return json.loads(self.raw.recv(timeout=20))

    def subscribe(self, query, /, name="1", **variables):
        self.send("subscribe", id=name, payload={"query": query, "variables": variables})

    def event(self):
        message = self.receive()
        assert message["type"] == "next" and "errors" not in message["payload"], message
        (value,) = message["payload"]["data"].values()
        return value

    def error(self):
        message = self.receive()
        assert message["type"] == "error", message
        return message["payload"][0]["extensions"]["code"]

    def close_code(self):
        try:
            message = self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code
        raise AssertionError(f"The socket is open: {message}")


@contextmanager
def opened(live, subprotocols=("graphql-transport-ws",), **options):
    url = live.url.replace("http", "ws", 1)
    with connect(url, subprotocols=subprotocols, proxy=None, max_queue=None, **options) as raw:
        yield Socket(raw)


@contextmanager
def connected(live, key=None):
    with opened(live) as socket:
        socket.send("connection_init", payload={"authorization": f"Bearer {key or live.key}"})
        assert socket.receive() == {"type": "connection_ack"}
        yield socket


@contextmanager
def event_stream(live, query, /, headers=None, **variables):
    """The stream's events, each as a dict of its fields."""
    headers = {"accept": "text/event-stream"} | (headers or {})
    body = {"query": query, "variables": variables}
    with live.http.stream("POST", live.url, json=body, headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        yield _events(response.iter_lines())


def _events(lines):
    fields = {}
    for line in lines:
        name, _, value = line.partition(":")
        if name:
            fields[name] = json.loads(value) if name == "data" and value else value.strip()
        elif fields and not line:
            yield fields
            fields = {}
