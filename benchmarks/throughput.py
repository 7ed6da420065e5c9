"""Cases a second, CPU for each further case and memory, beside other eval tools."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.numbered import REDRAFT, ROOT, apply_project, mock_model, run_through, served

DELAY, AT_ONCE = 0.2, 256
Command = tuple[list[str], dict[str, str]]
Tool = Callable[[Path, str, int], Command]


def _redraft(folder: Path, url: str, cases: int) -> Command:
    command = [*REDRAFT, "eval", "run", "answer", "--yes", f"--concurrency={AT_ONCE}"]
    return command, apply_project(folder, url, cases)


def _script(python: str | Path, peer: str, folder: Path, url: str, cases: int) -> Command:
    script = ROOT / "benchmarks/throughput_peers.py"
    return list(map(str, (python, "-P", script, peer, url, cases, AT_ONCE))), {}


def _promptfoo(folder: Path, url: str, cases: int) -> Command:
    config = {
        "prompts": ["{{question}}"],
        "providers": [
            {"id": "openai:chat:mock", "config": {"apiBaseUrl": url, "apiKey": "unused"}}
        ],
        "defaultTest": {"assert": [{"type": "contains", "value": "OK"}]},
        "tests": [{"vars": {"question": f"Question {number}"}} for number in range(cases)],
    }
    (folder / "config.json").write_text(json.dumps(config))
    quiet = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
    variables = {f"PROMPTFOO_DISABLE_{name}": "1" for name in quiet}
    # Whatever it would still send elsewhere goes to the mock model, which is no proxy.
    variables |= {"HTTPS_PROXY": url.removesuffix("/v1"), "NO_PROXY": "127.0.0.1"}
    options = ["-c", "config.json", "-j", str(AT_ONCE), "--no-cache", "--no-table"]
    return [str(peers.PROMPTFOO), "eval", *options], variables | {
        "PROMPTFOO_CONFIG_DIR": str(folder)
    }


def _peers() -> dict[str, Tool]:
    found: dict[str, Tool] = {"promptfoo": _promptfoo} if peers.promptfoo_runs() else {}
    if (python := peers.python_of("pydantic-evals")).exists():
        found["pydantic-evals"] = partial(_script, python, "pydantic-evals")
    return found


def _timed(command: list[str], variables: dict[str, str], folder: Path) -> dict[str, float]:
    log = folder / "output.log"
    with log.open("w") as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=output, stderr=output
        )
        _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, log.read_text()[-2000:]
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": seconds, "cpu": used.ru_utime + used.ru_stime, "mb": megabytes}


def _run(tool: Tool, url: str, cases: int, asks_help: bool = False) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        command, variables = tool(Path(name), url, cases)
        if asks_help:
            command = [*command[: command.index("eval")], "--help"]
        return _timed(command, variables, Path(name))


def _measure(tool: Tool, url: str, cases: int) -> dict[str, float]:
    few, many = _run(tool, url, cases // 10), _run(tool, url, cases)
    further = 1000 * (many["cpu"] - few["cpu"]) / (cases - cases // 10)
    return {"per_second": cases / many["seconds"], "cpu_ms": further, "mb": many["mb"]}


def _through_the_api(url: str, cases: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with served(folder, apply_project(folder, url, cases)) as api:
            began = time.perf_counter()
            run_through(api, cases, AT_ONCE)
            return cases / (time.perf_counter() - began)


def _row(work: str, ours: float, others: dict[str, float], bound: float, most: bool) -> Any:
    """With `most`, less is better and the ratio may be at most `bound`."""
    ratio = ours / (min if most else max)(others.values()) if others else None
    met = ratio and (ratio <= bound if most else ratio >= bound)
    target = f"at {'most' if most else 'least'} {bound:.2g}×"
    return {
        "work": work,
        "redraft": ours,
        "beside": others,
        "ratio": ratio,
        "target": target,
        "met": met,
    }


def _rows(url: str, cases: int) -> list[Any]:
    ours = _measure(_redraft, url, cases)
    theirs = {name: _measure(tool, url, cases) for name, tool in _peers().items()}
    rates, cpu = ({n: each[key] for n, each in theirs.items()} for key in ("per_second", "cpu_ms"))
    bare = _measure(partial(_script, sys.executable, "bare"), url, cases)
    helps = {n: _run(_promptfoo, url, 1, True)["seconds"] for n in theirs if n == "promptfoo"}
    large = _run(_redraft, url, 10 * cases)["mb"]
    return [
        _row("Cases a second, `eval run`", ours["per_second"], rates, 3, False),
        _row("CPU ms for a further case", ours["cpu_ms"], cpu, 1 / 3, True),
        _row(f"MB at {10 * cases:,} cases", large, {f"at {cases:,}": ours["mb"]}, 1.5, True),
        _row("Seconds for `--help`", _run(_redraft, url, 1, True)["seconds"], helps, 0.1, True),
        # Last, since it loads the application here, and a child's peak memory starts at ours.
        _row("Cases a second, API", _through_the_api(url, cases), rates, 3, False),
        {
            "work": "Cases a second",
            "redraft": ours["per_second"],
            "beside": {"bare aiohttp": bare["per_second"]},
            "ratio": ours["per_second"] / bare["per_second"],
            "target": "none",
            "met": None,
        },
    ]


def _line(row: Any) -> str:
    beside = ", ".join(f"{name}: {value:.3g}" for name, value in row["beside"].items())
    ratio = f"{row['ratio']:.2f}×" if row["ratio"] else "no peer is installed"
    verdict = {True: ", met", False: ", missed", None: ""}[row["met"]]
    return (
        f"| {row['work']} | {row['redraft']:.3g} | {beside} | {ratio} | {row['target']}{verdict} |"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with mock_model(DELAY) as url:
        rows = _rows(url, max(options.cases, 10))
    head = ["| Work | Redraft | Beside | Ratio | Target |", "|---|---|---|---|---|"]
    print(json.dumps(rows, indent=2) if options.json else "\n".join([*head, *map(_line, rows)]))
    return int(any(row["met"] is False for row in rows))


if __name__ == "__main__":
    sys.exit(main())
