"""A project of numbered cases on the mock model, and a server on it."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
REDRAFT = [sys.executable, str(ROOT / "redraft.py")]
_UNSET = dict.fromkeys(("REDRAFT_DATABASE_URL", "REDRAFT_REDIS_URL", "REDRAFT_SECRET_KEY"), "")


@contextlib.contextmanager
def mock_model(delay: float) -> Iterator[str]:
    command = [sys.executable, str(ROOT / "benchmarks/mock_model.py"), str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def apply_project(folder: Path, url: str, cases: int) -> dict[str, str]:
    """Returns the variables that point a command at its store."""
    rows = ({"id": f"c{n}", "input": f"Question {n}", "contains": "OK"} for n in range(cases))
    (folder / "cases.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = {"provider": "openai", "model": "mock", "base_url": url}
    project = {
        "models": {"main": model | {"input_price": 1, "output_price": 1}},
        "agents": {
            "bot": {"model": "main", "instructions": "Be brief.", "monthly_budget_usd": 500}
        },
        "datasets": {"questions": {"agent": "bot", "cases": "cases.jsonl"}},
    }
    (folder / "redraft.yaml").write_text(json.dumps(project))
    variables = _UNSET | {"REDRAFT_HOME": str(folder / "home")}
    command = [*REDRAFT, "apply", str(folder / "redraft.yaml")]
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
    return variables


@contextlib.contextmanager
def served(folder: Path, variables: dict[str, str]) -> Iterator[Any]:
    from tests.servers import Remote, Servers, eventually

    command = [*REDRAFT, "key", "create", "--role", "admin", "--json"]
    key = json.loads(subprocess.check_output(command, env=os.environ | variables))["key"]
    with contextlib.closing(Servers(variables, folder)) as servers:
        server = servers.serve()
        eventually(server.workers)
        yield Remote(server.url, key)


def run_through(api: Any, cases: int, at_once: int) -> str:
    """Estimate, start and wait. Returns the eval run's id."""
    query = '{ dataset(name: "questions") { id evalEstimate { atMostUsd } } }'
    dataset = api.query(query)["dataset"]
    order = {"confirmedUsd": dataset["evalEstimate"]["atMostUsd"], "concurrency": at_once}
    run_id = api.do("evalRunStart", "evalRun { id }", dataset=dataset["id"], **order)["id"]
    fields = "status reason sides { rate { passed } }"
    while (run := api.node(run_id, "EvalRun", fields))["status"] in ("QUEUED", "RUNNING"):
        time.sleep(0.1)
    assert run["sides"][0]["rate"] == {"passed": cases}, run
    return run_id
