"""Lists, evidence and estimates over GraphQL with a million runs, against ten thousand.

The schema is called in this process, so no time of a transport evens the two out.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from benchmarks.traffic import DATABASES, add_traffic, empty_stores, settle
from services.access.callers import installation_owner
from services.work.store import Store

TARGET = 2
SMALL = 10_000
ROUNDS = 15
PAGE = "(first: 25, {}) {{ totalCount nodes {{ input output ratings {{ thumb comment }} }} }}"
COUNTS = " ".join(
    f"count{number}: runs(first: 1, {which}) {{ totalCount }}"
    for number, which in enumerate(("", "rated: UP", "rated: DOWN", "status: FAILED"))
)
FIGURES = "figures { runs ratedDown { count } costUsd { value } latencyMs { value } }"
OF_THE_AGENT = {
    "A page of runs, with its count": "runs" + PAGE.format(""),
    "The same, rated down": "runs" + PAGE.format("rated: DOWN"),
    "The same, failed": "runs" + PAGE.format("status: FAILED"),
    "The same, of an old version and rated up": "runs" + PAGE.format("version: 1, rated: UP"),
    "The same, of a status that none has": "runs" + PAGE.format("status: CANCELLED"),
    "The same, of one conversation": "runs" + PAGE.format('conversation: "talk 7"'),
    "The same, searched for a text": "runs" + PAGE.format('text: "refund"'),
    "The four counts of Activity": COUNTS,
    "Each version in production": f"versions {{ nodes {{ inProduction {{ {FIGURES} }} }} }}",
    "Whether the agent needs attention": "needsAttention",
    "Spending": "spending { usd calls }",
    "Knowledge topics": "knowledgeTopics { totalCount nodes { title gapCount lastSeenAt } }",
    "Evidence and estimate of a session": "sessionEstimate { atMostUsd }",
}
READS = {name: f'{{ agent(name: "shop") {{ {part} }} }}' for name, part in OF_THE_AGENT.items()} | {
    "Evidence and estimate for a context file": '{ contextFile(name: "policy") '
    '{ improveEstimate(model: "main") { atMostUsd } } }',
    "Estimate for writing cases": '{ dataset(name: "questions") '
    "{ writingEstimate(sources: {ratedDown: 20, ratedUp: 20, keepWorking: 20}) { atMostUsd } } }",
    "What erasing a person would delete": '{ erasurePreview(endUser: "user 7") { runs } }',
}


def filled(store: Store, runs: int) -> Any:
    """Its third version was just published, and has no runs."""
    from tests import shop
    from tests.support import Api

    api = Api(store, installation_owner(store))
    cases = [{"input": f"Question {n}", "contains": "OK"} for n in range(40)]
    nowhere = SimpleNamespace(url="http://127.0.0.1:9/v1")  # No read calls the model.
    agent = shop.open_shop(api, nowhere, runs=[], cases=cases).agent
    api.do("contextFileCreate", name="policy", body="Parcels take two days.")
    for number in (2, 3):
        shop.write_instructions(api, agent, f"{shop.INSTRUCTIONS}This is version {number}.")
        api.do("agentPublish", id=agent)
    add_traffic(store, api.caller.organisation_id, agent, runs)
    settle(store)
    return api


def _timed(read: Callable[[], Any]) -> float:
    began = time.perf_counter()
    read()
    return 1000 * (time.perf_counter() - began)


def _medians(database: str, runs: int) -> dict[str, list[float]]:
    """Small and large take turns, so that both meet the same load on the machine."""
    with empty_stores(database, 2) as stores:
        apis = [filled(store, size) for store, size in zip(stores, (SMALL, runs), strict=True)]
        found = {}
        for name, query in READS.items():
            rounds = [[_timed(partial(api.query, query)) for api in apis] for _ in range(ROUNDS)]
            found[name] = [statistics.median(each) for each in zip(*rounds, strict=True)]
        return found


def _table(database: str, runs: int, medians: dict[str, list[float]]) -> str:
    head = f"| On {database} | At {runs:,} runs | At {SMALL:,} | Ratio | At most {TARGET}× |"
    rows = (
        f"| {name} | {large:.1f} ms | {small:.1f} ms | {large / small:.1f}× | "
        f"{'met' if large <= TARGET * small else 'missed'} |"
        for name, (small, large) in medians.items()
    )
    return "\n".join([head, "|---" * 5 + "|", *rows, ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--database", choices=DATABASES, help="by default, both")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    found = {}
    for database in [options.database] if options.database else DATABASES:
        found[database] = _medians(database, options.runs)
        if not options.json:
            print(_table(database, options.runs, found[database]), flush=True)
    if options.json:
        print(json.dumps({"small_and_large_ms": found}))
    pairs = (pair for medians in found.values() for pair in medians.values())
    return int(any(large > TARGET * small for small, large in pairs))


if __name__ == "__main__":
    sys.exit(main())
