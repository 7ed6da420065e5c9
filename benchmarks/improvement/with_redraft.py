"""Redraft as its user runs it: apply, improve, accept what was proven, pull."""

import asyncio
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.improvement.cell import NO_PARAMETERS, Cell
from benchmarks.improvement.counter import Counter, Json
from benchmarks.improvement.questions import Question
from benchmarks.improvement.tasks import INSTRUCTIONS, Texts
from benchmarks.numbered import REDRAFT

_TIMEOUT_SECONDS = 600


async def improve(cell: Cell) -> Json:
    """Changes that its test did not call better are not accepted, and so gain nothing."""
    counter = Counter(cell.models.upstream)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        async with counter.served() as url:
            await _write_project(folder, cell, url)
            await _redraft(folder, "apply", "--publish")
            report = await _redraft(folder, "improve", "agent", "--yes")
        verdict = (report["comparison"] or {}).get("verdict", "nothing proposed").lower()
        texts = await _accepted(folder, cell, report) if verdict == "better" else cell.task.texts
    changes = [(each["passage"], each["replacement"]) for each in report["suggestions"]]
    return {"texts": texts, "tokens": counter.tokens, "verdict": verdict, "changes": changes}


async def _accepted(folder: Path, cell: Cell, report: Json) -> Texts:
    for suggestion in report["suggestions"]:
        if suggestion["kind"] != "skill":
            await _redraft(folder, "suggestion", "accept", suggestion["id"])
    await _redraft(folder, "pull")
    agent = YAML(typ="safe").load(folder / "redraft.yaml")["agents"]["agent"]
    described = {
        name: override["description"]
        for name, override in (agent.get("tool_overrides") or {}).items()
        if override.get("description")
    }
    tools = {tool["name"]: tool["description"] for tool in agent.get("tools") or ()}
    return {INSTRUCTIONS: agent["instructions"], **tools, **described}


async def _redraft(folder: Path, *arguments: str) -> Any:
    variables = {name: v for name, v in os.environ.items() if not name.startswith("REDRAFT_")}
    process = await asyncio.create_subprocess_exec(
        *(*REDRAFT, *arguments, "--json"),
        cwd=folder,
        env=variables | {"REDRAFT_HOME": str(folder / "home")},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    printed, errors = await process.communicate()
    if process.returncode:
        raise RuntimeError(f"redraft {arguments[0]} failed: {(printed + errors).decode()}")
    return json.loads(printed)


async def _write_project(folder: Path, cell: Cell, url: str) -> None:
    conversations = [await _conversation(cell, each) for each in cell.sets["conversations"]]
    cases = [
        each.case.model_dump(mode="json", exclude_defaults=True) | {"split": split}
        for split in ("train", "held_out")
        for each in cell.sets[split]
    ]
    (folder / "conversations.json").write_text(json.dumps(conversations))
    (folder / "cases.json").write_text(json.dumps(cases))
    YAML().dump(_project(cell, url), folder / "redraft.yaml")


async def _conversation(cell: Cell, question: Question) -> Json:
    """What the agent really answers, rated by the question's checks."""
    graded = await cell.ask(cell.task.texts, question)
    calls = [{"name": call.name, "arguments": {}} for call in graded.answer.tool_calls]
    rating = {"rating": "up"} if graded.passed else {"rating": "down", "comment": question.comment}
    said = {"input": question.case.input, "output": graded.answer.output, "tool_calls": calls}
    return said | rating


def _project(cell: Cell, url: str) -> Json:
    task, models = cell.task, cell.models
    free = {"provider": "openai", "base_url": url, "input_price": 0, "output_price": 0}
    settings = {"temperature": 0, "max_tokens": task.answer_tokens, "timeout": _TIMEOUT_SECONDS}
    agent = {
        "model": "agent",
        "instructions": task.instructions,
        "model_settings": settings,
        "tools": [
            {"name": name, "description": text, "parameters": dict(NO_PARAMETERS, properties={})}
            for name, text in task.tools.items()
        ],
        "runs": "conversations.json",
    }
    return {
        "models": {
            "agent": free | {"model": models.agent},
            "helper": free | {"model": models.helper, "context_tokens": models.context_tokens},
        },
        "agents": {"agent": agent},
        "datasets": {
            "cases": {"agent": "agent", "cases": "cases.json", "improver_model": "helper"}
        },
    }
