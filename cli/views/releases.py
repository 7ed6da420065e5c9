"""Environments, suites and their runs."""

from typing import Any

from cli.output import finish, out
from models.agents import Agent, Environment
from models.suites import Suite, SuiteRun
from rules.thresholds import SuiteOutcome
from services.agents.environments import environments_of
from services.suites.queries import every_suite, last_runs, require_suite
from services.work.transaction import Tx

_STYLES = {SuiteOutcome.PASSES: "green", SuiteOutcome.FAILS: "red"}


def describe_environment(environment: Environment) -> dict[str, Any]:
    described = environment.model_dump(include={"id", "name", "follows", "version"})
    return described | {"awaited_version": environment.awaited}


def show_environment(environment: Environment) -> None:
    serves = f"serves v{environment.version}" if environment.version else "serves nothing yet"
    mode = "follows publishes" if environment.follows else "is pinned"
    waits = f" v{environment.awaited} waits for its guards." if environment.awaited else ""
    out.say((environment.name, "bold"), f" {serves} and {mode}.{waits}")


def print_move(
    tx: Tx, environment: Environment, number: int, runs: list[SuiteRun], as_json: bool
) -> None:
    def show() -> None:
        show_runs(tx, runs)
        if environment.version != number:
            out.say((f"v{number} was not let in.", "red"), " --override REASON skips the guards.")
        show_environment(environment)

    document = {
        "promoted": environment.version == number,
        "environment": describe_environment(environment),
        "suites": [describe_run(tx, run) for run in runs],
    }
    finish(as_json, document, show)


def print_runs(tx: Tx, runs: list[SuiteRun], as_json: bool) -> None:
    finish(as_json, {"suites": [describe_run(tx, r) for r in runs]}, lambda: show_runs(tx, runs))


def print_overview(tx: Tx, agent: Agent, as_json: bool) -> None:
    environments, suites = environments_of(tx, agent.id), every_suite(tx, agent.id)
    last, names = last_runs(tx, [s.id for s in suites]), {e.id: e.name for e in environments}

    def show() -> None:
        for environment in environments:
            show_environment(environment)
            for suite in (each for each in suites if each.environment_id == environment.id):
                _show_suite(suite, last.get(suite.id))
        if not suites:
            out.say(f"{agent.name} has no suites. Add them under `suites` in redraft.yaml.")

    described = [
        {"id": suite.id, "name": suite.name, "environment": names[suite.environment_id]}
        | suite.settings.model_dump()
        | {"last_run": describe_run(tx, last[suite.id]) if suite.id in last else None}
        for suite in suites
    ]
    document = {"environments": list(map(describe_environment, environments)), "suites": described}
    finish(as_json, document, show)


def describe_run(tx: Tx, run: SuiteRun) -> dict[str, Any]:
    shown = {"id", "trigger", "version", "baseline_version", "outcome", "reasons", "eval_run_id"}
    return {"suite": require_suite(tx, run.suite_id).name} | run.model_dump(include=shown)


def show_runs(tx: Tx, runs: list[SuiteRun]) -> None:
    for run in runs:
        out.say((require_suite(tx, run.suite_id).name, "bold"), ": ", _outcome(run))
        for reason in run.reasons:
            out.say(f"  {reason}")


def _show_suite(suite: Suite, last: SuiteRun | None) -> None:
    settings = suite.settings
    triggers = {
        "guards": settings.guards,
        "on publish": settings.on_publish,
        "on change": settings.on_change,
        f"at {settings.schedule}": settings.schedule,
    }
    when = ", ".join(text for text, applies in triggers.items() if applies) or "by hand"
    out.say(f"  {suite.name} ({when}): ", _outcome(last) if last else "has not run")


def _outcome(run: SuiteRun) -> tuple[str, str]:
    if run.outcome is None:
        return f"{'running' if run.eval_run_id else 'queued'} on v{run.version}", "dim"
    return f"{run.outcome} on v{run.version}", _STYLES.get(run.outcome, "yellow")
