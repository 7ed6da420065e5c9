"""Redraft beside GEPA on six faulty agents. Exits with 1 if the target is missed."""

import argparse
import asyncio
import json
import os
import sys
from pathlib import Path

from benchmarks import peers
from benchmarks.improvement import report, with_gepa, with_redraft
from benchmarks.improvement.cell import Cell, Models
from benchmarks.improvement.counter import Json, upstream
from benchmarks.improvement.questions import divided
from benchmarks.improvement.tasks import TASKS
from llm import local

ALLOWANCE = 2
"""GEPA's tokens, as a multiple of all that Redraft used."""


def _options() -> argparse.Namespace:
    names = [task.name for task in TASKS]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder that holds banking77/ and xquad/")
    add("--model", default=local.DEFAULT_MODEL, help="the agent's model")
    add("--helper-model", help="the model that writes the changes (the agent's)")
    add("--base-url", help="an OpenAI-compatible server; without it the models run locally")
    add("--api-key-env", help="the variable that holds that server's key")
    add("--context-tokens", type=int, default=local.CONTEXT_TOKENS, help="the helper's context")
    add("--tasks", nargs="+", choices=names, default=names)
    add("--seeds", nargs="+", type=int, default=[1, 2, 3])
    add("--at-once", type=int, default=1, help="cells that run at the same time")
    add("--record", type=Path, default=":memory:", help="a file of replies, to resume from")
    add("--json", action="store_true", help="print every cell, with the texts that were written")
    return parser.parse_args()


async def _measure(cell: Cell, turn: asyncio.Semaphore) -> Json:
    async with turn:
        ours = await with_redraft.improve(cell)
        theirs = await with_gepa.improve(cell, ALLOWANCE * ours["tokens"])
        before = await cell.passes(cell.task.texts)
        for result in (ours, theirs):
            result["after"] = await cell.passes(result["texts"])
    counts = f"{sum(before)} before, Redraft {sum(ours['after'])}, GEPA {sum(theirs['after'])}"
    print(f"{cell.task.name}, seed {cell.seed}: {counts}", file=sys.stderr)
    named = {"task": cell.task.name, "seed": cell.seed}
    return named | {"before": before, "redraft": ours, "gepa": theirs}


async def _measure_all(options: argparse.Namespace) -> list[Json]:
    names = (options.model, options.helper_model or options.model)
    addresses = {name: (options.base_url or local.base_url(name)).rstrip("/") for name in names}
    key = os.environ[options.api_key_env] if options.api_key_env else local.api_key()
    async with upstream(addresses, key, options.record) as server:
        models, turn = (
            Models(*names, options.context_tokens, server),
            asyncio.Semaphore(options.at_once),
        )
        cells = [
            Cell(task, seed, divided(options.data, task.faulty, task.fine, seed), models)
            for seed in options.seeds
            for task in TASKS
            if task.name in options.tasks
        ]
        return await asyncio.gather(*(_measure(cell, turn) for cell in cells))


def main() -> int:
    options = _options()
    if not peers.python_of("gepa").exists():
        sys.exit("GEPA is not installed. Run: python -m benchmarks.peers")
    cells = asyncio.run(_measure_all(options))
    print(json.dumps(cells, indent=2) if options.json else report.tables(cells))
    return int(report.wins(cells) < report.WINS_NEEDED)


if __name__ == "__main__":
    sys.exit(main())
