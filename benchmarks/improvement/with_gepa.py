"""Runs GEPA in its own environment, and makes and grades the calls that it asks for."""

import asyncio
import json
from itertools import count
from pathlib import Path

from benchmarks import peers
from benchmarks.improvement.cell import Cell
from benchmarks.improvement.counter import Counter, Json
from benchmarks.improvement.tasks import Texts
from llm.helpers.improver.brief import Room

_TEMPERATURE = 0.7
"""A search needs varied proposals. Each call has a seed of its own."""
_LONGEST_MESSAGE = 2**24


async def improve(cell: Cell, allowance: int) -> Json:
    """It may finish the iteration in which it passes its allowance of tokens."""
    counter, seeds = Counter(cell.models.upstream), count(1000 * cell.seed)
    places = {name: [[name, n] for n in range(len(each))] for name, each in cell.sets.items()}
    reply: object = {
        "seed_candidate": cell.task.texts,
        "trainset": places["conversations"] + places["train"],
        "valset": places["held_out"],
        "seed": cell.seed,
    }
    process = await asyncio.create_subprocess_exec(
        *(peers.python_of("gepa"), "-P", Path(__file__).with_name("gepa_process.py")),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_LONGEST_MESSAGE,
    )
    while True:
        process.stdin.write(json.dumps(reply).encode() + b"\n")
        match json.loads(await process.stdout.readline()):
            case ["evaluate", texts, batch]:
                reply = [await _record(cell, texts, *place, counter) for place in batch]
            case ["reflect", prompt]:
                reply = await _reflect(cell, prompt, next(seeds), counter)
            case ["spent"]:
                reply = counter.tokens >= allowance
            case ["result", result]:
                await process.wait()
                return result | {"tokens": counter.tokens}


async def _record(cell: Cell, texts: Texts, part: str, place: int, counter: Counter) -> Json:
    """The feedback is what Redraft reads: a user's comment, or the reasons of the checks."""
    question = cell.sets[part][place]
    graded = await cell.ask(texts, question, counter)
    rating = "Rated up." if graded.passed else f"Rated down. {question.comment}"
    called = [f"(called the tool {call.name})" for call in graded.answer.tool_calls]
    return {
        "score": float(graded.passed),
        "Inputs": question.case.input,
        "Generated Outputs": " ".join([*called, graded.answer.output]).strip(),
        "Feedback": rating if part == "conversations" else " ".join(graded.reasons),
    }


async def _reflect(cell: Cell, prompt: str, seed: int, counter: Counter) -> str:
    body = {
        "model": cell.models.helper,
        "temperature": _TEMPERATURE,
        "seed": seed,
        "max_tokens": Room(cell.models.context_tokens).long_reply,
        "messages": [{"role": "user", "content": prompt}],
    }
    return (await counter.complete(body))["choices"][0]["message"]["content"] or ""
