"""The commands, the console's queries and the main mutations, on a small and a large store.

The times are CPU time in this process, on SQLite. It has no target: it shows where to look next.
Commands that start a server, set up or move an installation, or ask all 20,000 cases are left out.
"""

import argparse
import cProfile
import json
import logging
import pstats
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from benchmarks.operations_commands import commands
from benchmarks.operations_console import console_queries, newest
from benchmarks.operations_store import LARGE, SMALL, furnish, keep_up
from benchmarks.traffic import empty_stores
from cli.garbage import loaded
from tests import shop
from tests.scripted.server import ModelServer
from tests.support import Api

REPEATS = 3


@dataclass(frozen=True, slots=True)
class Cost:
    ms: float
    statements: int
    refusal: str | None


def measure(operation: Callable[[], Any]) -> Cost:
    statements, refusal = [], None

    def count(*_: Any) -> None:
        statements.append(1)

    sa.event.listen(sa.Engine, "before_cursor_execute", count)
    began = time.process_time()
    try:
        operation()
    except Exception as error:
        refusal = " ".join(str(error).split())[:100] or type(error).__name__
    ms = 1000 * (time.process_time() - began)
    sa.event.remove(sa.Engine, "before_cursor_execute", count)
    return Cost(ms, len(statements), refusal)


def _mutations(api: Api) -> Iterator[tuple[str, dict[str, Any]]]:
    found = api.query(
        '{ agent(name: "support") { id } dataset(name: "regression") { id } '
        'knowledgeBase(name: "handbook") { id } other: agent(name: "shop") { id } }'
    )
    agent, dataset, base, other = (each["id"] for each in found.values())
    yield "runsRecord", {"agent": agent, "runs": [{"id": "new", "input": "Hi", "output": "Hello"}]}
    yield "runRate", {"agent": agent, "run": "new", "thumb": "DOWN"}
    yield "casesAddFromRuns", {"dataset": dataset, "runs": [newest(api, "run")]}
    yield "casesCreate", {"dataset": dataset, "cases": [{"input": "Open on Sundays?"}]}
    graded = {"evalRun": newest(api, "eval_run"), "position": 1}
    yield "gradeOverturn", {"of": graded, "passed": False, "note": "Too curt."}
    for each in (other, agent):
        revision = api.node(each, "Agent", "draft { revision }")["draft"]["revision"]
        spec = {"instructions": f"{shop.INSTRUCTIONS}Be brief."}
        yield "agentDraftUpdate", {"id": each, "revision": revision, "spec": spec}
    stale = {
        "passage": shop.STALE,
        "replacement": "Returns take a month.",
        "rationale": "It is stale.",
    }
    for each in (agent, other):
        yield "suggestionPropose", {"agent": each, "proposal": stale}
    yield "documentAdd", {"knowledgeBase": base, "file": {"name": "new.md", "text": "Open daily."}}
    yield "notificationsMarkRead", {}


def operations(api: Api, folder: Path) -> Iterator[tuple[str, Callable[[], Any], int]]:
    """With how often each can be repeated."""
    for name, arguments in _mutations(api):
        yield f"mutation {name}", partial(api.do, name, **arguments), 1
    for name, document, variables in console_queries(api):
        if None not in variables.values():
            yield f"query {name}", partial(api.query, document, **variables), REPEATS
    yield "A server's upkeep", partial(keep_up, api.store), REPEATS
    for name, command in commands(api, folder):
        yield name, command, 1


def costs(api: Api, profiled: str | None = None) -> dict[str, Cost]:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, operation, repeats in operations(api, Path(folder)):
            if profiled and re.search(profiled, name):
                operation, repeats = partial(_profile, name, operation), 1
            found[name] = min((measure(operation) for _ in range(repeats)), key=lambda c: c.ms)
    return found


def _profile(name: str, operation: Callable[[], Any]) -> None:
    """Of this thread, and the slowest statements of all threads."""
    taken, profile = [], cProfile.Profile()

    def time_it(cursor: Any, statement: str, values: Any, _: Any) -> None:
        began = time.thread_time()
        if statement.startswith("SELECT"):
            cursor.execute(statement, values).fetchall()
        taken.append((time.thread_time() - began, " ".join(statement.split())[-600:]))

    sa.event.listen(sa.Engine, "do_execute", time_it)
    try:
        profile.runcall(operation)
    finally:
        sa.event.remove(sa.Engine, "do_execute", time_it)
    slowest = (f"{1000 * seconds:.0f} ms {sql}" for seconds, sql in sorted(taken)[:-4:-1])
    print(f"## {name}", *slowest, sep="\n", file=sys.stderr)
    own = r"/(cli|schema|services|rules|llm)/"
    pstats.Stats(profile, stream=sys.stderr).sort_stats("cumulative").print_stats(own, 14)


def table(small: dict[str, Cost], large: dict[str, Cost]) -> str:
    names = sorted(large, key=lambda name: small[name].ms - large[name].ms)
    rows = (
        f"| {name} | {large[name].ms - small[name].ms:,.0f} | {large[name].ms:,.0f} | "
        f"{small[name].ms:,.0f} | {large[name].statements} | {small[name].statements} | "
        f"{large[name].refusal or small[name].refusal or ''} |"
        for name in names
    )
    head = "| Operation | Gap, ms | Large | Small | Statements, large | Small | Refused |"
    return "\n".join([head, "|---" * 7 + "|", *rows])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", metavar="PATTERN", help="of these, on the large store")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    loaded()
    logging.disable()  # The table tells of refusals.
    with empty_stores("sqlite", 3) as stores, ModelServer() as server:
        # The first store takes the imports that happen on use.
        _, small, large = (
            costs(furnish(store, server, size), options.profile if size is LARGE else None)
            for store, size in zip(stores, (SMALL, SMALL, LARGE), strict=True)
        )
    both = {name: {"small": asdict(small[name]), "large": asdict(large[name])} for name in large}
    print(json.dumps(both) if options.json else table(small, large))
    return 0


if __name__ == "__main__":
    sys.exit(main())
