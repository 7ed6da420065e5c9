"""Lists, evidence and estimates over GraphQL with a million runs, against ten thousand."""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from benchmarks.numbered import apply_project, mock_model, served
from models.agents import Agent
from models.columns import now
from rules.conversation import RunRecord, RunStatus, Thumb
from services.access.callers import installation_owner
from services.access.policy import named
from services.app import open_store
from services.runs.recording import record_runs
from services.work.settings import Settings
from services.work.transaction import chunks

TARGET = 2
SMALL = 10_000
PAGE = "{ nodes { input output ratings { thumb comment } } }"
READS = {
    "A page of runs": f"runs {PAGE}",
    "A page of runs rated down": f"runs(rated: DOWN) {PAGE}",
    "A page of failed runs": f"runs(status: FAILED) {PAGE}",
    "Whether the agent needs attention": "needsAttention",
    "Evidence and estimate of a session": "sessionEstimate { atMostUsd }",
    "Spending": "spending { usd }",
    "The count of runs": "runs(first: 0) { totalCount }",
}


def _records(count: int) -> Iterator[RunRecord]:
    """Made-up runs over the last 29 days: 4% rated down, 4% rated up and 1% failed."""
    draw, start = random.Random(count), now() - timedelta(days=29)
    for number in range(count):
        luck = draw.random()
        yield RunRecord(
            id=f"r{number}",
            input=f"Where is order {number}? " * draw.randint(1, 6),
            output=f"Order {number} is on its way. " * draw.randint(1, 12),
            created_at=start + timedelta(days=29) * number / count,
            rating=Thumb.DOWN if luck < 0.04 else Thumb.UP if luck < 0.08 else None,
            comment="It never came." if luck < 0.02 else None,
            status=RunStatus.FAILED if luck > 0.99 else RunStatus.COMPLETED,
        )


def _fill(home: str, count: int) -> str:
    settings = Settings(home=Path(home), database_url=None, redis_url=None, secret_key=None)
    with closing(open_store(settings)) as store:
        owner = installation_owner(store)
        for piece in chunks(_records(count), 50_000):
            with store.writing(owner) as tx:
                agent_id = named(tx, Agent, "bot").id
                record_runs(tx, agent_id, piece)
    return agent_id


def _medians(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, mock_model(0) as url:
        variables = apply_project(Path(folder), url, 40)
        agent = _fill(variables["REDRAFT_HOME"], count)
        os.sync()
        with served(Path(folder), variables) as api:
            api.do("agentPublish", id=agent)

            def timed(selection: str) -> float:
                began = time.perf_counter()
                api.node(agent, "Agent", selection)
                return 1000 * (time.perf_counter() - began)

            return {
                name: statistics.median(timed(selection) for _ in range(15))
                for name, selection in READS.items()
            }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    small, large = _medians(SMALL), _medians(options.runs)
    ratios = {name: large[name] / small[name] for name in READS}
    rows = (
        f"| {name}, at {options.runs:,} runs | {large[name]:.1f} ms | at {SMALL:,}: "
        f"{small[name]:.1f} ms | {ratio:.1f}× | at most {TARGET}×, "
        f"{'met' if ratio <= TARGET else 'missed'} |"
        for name, ratio in ratios.items()
    )
    print(json.dumps({"small_ms": small, "large_ms": large}) if options.json else "\n".join(rows))
    return int(max(ratios.values()) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
