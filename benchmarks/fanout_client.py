"""Many WebSocket subscribers that cost little, so that the server is what gets measured."""

import asyncio
import json
from collections import Counter, defaultdict

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri


class Audience:
    """Counts how many subscribers have received how many events."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.reached: Counter[int] = Counter()
        self.all_have: dict[int, asyncio.Event] = defaultdict(asyncio.Event)

    def note(self, number: int) -> None:
        self.reached[number] += 1
        if self.reached[number] == self.size:
            self.all_have[number].set()


class Subscriber(asyncio.Protocol):
    """Parses frames until it has subscribed, then only keeps the bytes for `parse`."""

    def __init__(self, port: int, key: str, query: str, audience: Audience) -> None:
        address = parse_uri(f"ws://127.0.0.1:{port}/graphql")
        self.wire = ClientProtocol(address, subprotocols=["graphql-transport-ws"])
        self.audience = audience
        self.script = [
            {"type": "connection_init", "payload": {"authorization": f"Bearer {key}"}},
            {"type": "subscribe", "id": "1", "payload": {"query": query}},
        ]
        self.subscribed = asyncio.Event()
        self.received = bytearray()
        self.messages: list[dict] = []
        self.count = 0

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.wire.send_request(self.wire.connect())
        transport.writelines(self.wire.data_to_send())

    def data_received(self, data: bytes) -> None:
        if self.script:
            self._greet(data)
            return
        self.received += data
        for _ in range(data.count(b'"draft.changed"')):
            self.count += 1
            self.audience.note(self.count)
        if data.startswith(b"\x89"):  # a ping, which must be answered
            self.parse()

    def parse(self) -> None:
        self.wire.receive_data(bytes(self.received))
        self.received.clear()
        self.transport.writelines(self.wire.data_to_send())
        frames = [each for each in self.wire.events_received() if isinstance(each, Frame)]
        self.messages += [json.loads(each.data) for each in frames if each.opcode is Opcode.TEXT]

    def _greet(self, data: bytes) -> None:
        self.wire.receive_data(data)
        if self.wire.events_received():
            self.wire.send_text(json.dumps(self.script.pop(0)).encode())
            self.transport.writelines(self.wire.data_to_send())
        if not self.script:
            self.subscribed.set()
