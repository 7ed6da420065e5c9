"""One event to many subscribers with different keys: Redraft beside stock Strawberry.

A round lasts from sending a mutation until the last subscriber has its event, so Redraft's time
includes a durable commit. "Sustained" sends one mutation after another without waiting for events.

Run: python -m benchmarks.fanout [--subscribers N] [--rounds N] [--role ROLE] [--json]
"""

import argparse
import asyncio
import contextlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import aiohttp
import uvloop

from benchmarks.fanout_client import Audience, Subscriber
from rules.permissions import Role
from services.access.callers import installation_owner
from services.access.keys import create_program_key
from services.app import open_store
from services.work.settings import Settings
from tests.servers import Servers
from tests.subscriptions.watching import new_agent
from tests.support import Api

TARGET = 5
WARM_UP = 3
WATCH = (
    'subscription { agentChanged(id: "%s") { cursor kind agent { id name draft { revision } } } }'
)


class Rates(NamedTuple):
    single: float
    sustained: float


class Server(NamedTuple):
    port: int
    agent: str
    writer_key: str
    keys: list[str]
    mutation: str


@contextlib.contextmanager
def _redraft(subscribers: int, role: Role) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home:
        store = open_store(Settings(home=home, database_url=None, redis_url=None, secret_key=None))
        api = Api(store, installation_owner(store))
        agent = new_agent(api)
        with store.writing(api.caller) as tx:
            writer = create_program_key(tx, "writer", Role.ADMIN)[1]
            keys = [create_program_key(tx, f"reader {n}", role)[1] for n in range(subscribers)]
        store.close()
        mutation = """mutation($id: ID!, $revision: Int!, $text: String) {
            agentDraftUpdate(id: $id, revision: $revision, spec: {instructions: $text}) {
                userErrors { message } } }"""
        with contextlib.closing(Servers({"REDRAFT_HOME": home}, Path(home))) as servers:
            port = int(servers.serve().url.rpartition(":")[2])
            yield Server(port, agent, writer, keys, mutation)


@contextlib.contextmanager
def _stock(subscribers: int) -> Iterator[Server]:
    command = [sys.executable, Path(__file__).with_name("fanout_stock.py")]
    mutation = "mutation($id: ID!, $revision: Int!) { change(id: $id, revision: $revision) }"
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            port = int(process.stdout.readline())
            yield Server(port, "agt_" + "0" * 24, "none", ["none"] * subscribers, mutation)
        finally:
            process.kill()


async def _subscribe(server: Server, key: str, audience: Audience) -> Subscriber:
    subscriber = Subscriber(server.port, key, WATCH % server.agent, audience)
    await asyncio.get_running_loop().create_connection(lambda: subscriber, "127.0.0.1", server.port)
    await subscriber.subscribed.wait()
    return subscriber


async def _round(
    http: aiohttp.ClientSession, server: Server, audience: Audience, events: int
) -> float:
    """Deliveries a second."""
    await asyncio.sleep(0.05)
    started, first = time.perf_counter(), len(audience.reached) + 1
    async with asyncio.timeout(120):
        for number in range(first, first + events):
            variables = {"id": server.agent, "revision": number, "text": f"Change {number}."}
            body = {"query": server.mutation, "variables": variables}
            async with http.post("/graphql", json=body) as response:
                await response.read()
        await audience.all_have[number].wait()
    return events * audience.size / (time.perf_counter() - started)


async def _measure(server: Server, rounds: int) -> Rates:
    audience = Audience(len(server.keys))
    subscribers = [await _subscribe(server, key, audience) for key in server.keys]
    await asyncio.sleep(3)  # the protocol does not acknowledge a subscription
    headers = {"authorization": f"Bearer {server.writer_key}"}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{server.port}", headers=headers) as http:
        await _round(http, server, audience, WARM_UP)
        single = [await _round(http, server, audience, 1) for _ in range(rounds)]
        sustained = await _round(http, server, audience, rounds)
    for subscriber in subscribers:
        _check(subscriber, WARM_UP + 2 * rounds)
        subscriber.transport.close()
    return Rates(statistics.median(single), sustained)


def _check(subscriber: Subscriber, count: int) -> None:
    subscriber.parse()
    events = [each["payload"]["data"]["agentChanged"] for each in subscriber.messages]
    cursors = [int(event["cursor"]) for event in events]
    assert cursors == list(range(cursors[0], cursors[0] + count)), "a gap or a repeat"
    assert events[-1]["agent"]["draft"]["revision"] == count + 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subscribers", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--role", type=Role, default=Role.VIEWER, help="of the subscribers' keys")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, options.subscribers + 200), hard))
    with _redraft(options.subscribers, options.role) as server:
        ours = uvloop.run(_measure(server, options.rounds))
    with _stock(options.subscribers) as server:
        stock = uvloop.run(_measure(server, options.rounds))
    ratio = ours.single / stock.single
    met = ratio >= TARGET
    report = {"subscribers": options.subscribers, "unit": "deliveries/s"}
    report |= {"redraft": ours._asdict(), "stock": stock._asdict()}
    report |= {"ratio": ratio, "target": TARGET, "met": met}
    row = (
        f"| One event to {options.subscribers:,} subscribers with different keys "
        f"| {ours.single:,.0f} deliveries/s ({ours.sustained:,.0f} sustained) "
        f"| stock Strawberry with broadcaster: {stock.single:,.0f} ({stock.sustained:,.0f}) "
        f"| {ratio:.1f}× ({ours.sustained / stock.sustained:.1f}×) "
        f"| {TARGET}×: {'met' if met else 'missed'} |"
    )
    print(json.dumps(report, indent=2) if options.json else row)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
