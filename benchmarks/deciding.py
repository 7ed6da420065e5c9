"""Accepting and undoing a suggestion over GraphQL, in short and in long instructions."""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.numbered import apply_project, mock_model, served

TARGET = 2
SIZES = (10_000, 100_000)
WAITING = 10
WORDS = """answer order refund parcel customer never always café politely invoice 30 days “quoted”
    `find_order` {{customer_name}} warranty escalate 🚲 size unless before after ask check"""
SHOWN = "suggestion { state undoBlocked { code } diff { kind folded segments { text changed } } }"


def _lines(size: int) -> list[str]:
    """Made-up headings, rules of any length, blank lines and one line that keeps recurring."""
    draw, words = random.Random(size), WORDS.split()
    lines: list[str] = []
    while size > 0:
        sentence = " ".join(draw.choices(words, k=draw.randint(3, 30)))
        kinds = (f"- Rule {len(lines)}: {sentence}.", f"## {sentence[:30]}", "Be brief.", "")
        lines += draw.choices(kinds, weights=(7, 1, 1, 1))
        size -= len(lines[-1]) + 1
    return lines


def _suggestions(api: Any, size: int) -> list[str]:
    """An agent with instructions of this size, and suggestions spread over them."""
    lines = _lines(size)
    spec = {"model": "main", "instructions": "\n".join(lines)}
    agent = api.do("agentCreate", "agent { id }", name=f"agent-{size}", spec=spec)["id"]
    rules = [line for line in lines if line.startswith("- Rule")]
    proposals = (
        {"passage": rule, "replacement": f"{rule} Say why.", "rationale": "It is unclear."}
        for rule in rules[:: len(rules) // WAITING][:WAITING]
    )
    return [
        api.do("suggestionPropose", "suggestion { id }", agent=agent, proposal=each)["id"]
        for each in proposals
    ]


def _medians(api: Any, rounds: int) -> dict[int, float]:
    """Milliseconds for one decision. The sizes take turns, so that other load hits both alike."""
    waiting = {size: _suggestions(api, size) for size in SIZES}
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    for turn in range(rounds):
        for size in SIZES:
            for mutation, state in (("Accept", "ACCEPTED"), ("Undo", "WAITING")):
                began = time.perf_counter()
                decided = api.do(f"suggestion{mutation}", SHOWN, id=waiting[size][turn % WAITING])
                times[size].append(1000 * (time.perf_counter() - began))
                assert decided["state"] == state
    return {size: statistics.median(each) for size, each in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        mock_model(0) as url,
        served(Path(folder), apply_project(Path(folder), url, 1)) as api,
    ):
        short, long = _medians(api, options.rounds).values()
    ratio = long / short
    met = ratio <= TARGET
    row = (
        f"| Deciding in {SIZES[1]:,} characters | {long:.1f} ms | in {SIZES[0]:,}: {short:.1f} ms "
        f"| {ratio:.2f}× as long | at most {TARGET}×, {'met' if met else 'missed'} |"
    )
    report = {"short_ms": short, "long_ms": long, "ratio": ratio, "met": met}
    print(json.dumps(report) if options.json else row)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
