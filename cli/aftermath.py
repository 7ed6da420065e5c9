"""Ends a command whose change may have set suites off: runs them, or says that they wait."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any

from cli import session
from cli.evaluating import announce_plans
from cli.local_models import fetch
from cli.output import agrees, count, finish, show_notes
from cli.releasing import exit_code, wait_for
from cli.views.releases import describe_environment, describe_run, show_environment, show_runs
from models.suites import SuiteRun
from rules.errors import Refusal
from services.agents.environments import environments_of
from services.suites import queries, queueing, running
from services.work import outbox
from services.work.transaction import Tx


def finish_with_suites(
    document: dict[str, Any], show: Callable[[], None], yes: bool, as_json: bool
) -> int:
    """Print the command's result, and answer its exit code. A suite that waits is no failure."""
    if not as_json:
        show()
    with session.reading() as tx:
        ids = [job.subject_id for job in outbox.own(tx, queueing.JOB)]
        queued = list(queries.suite_runs_by_id(tx, ids).values())
    ran = bool(queued) and _run(queued, yes)
    with session.reading() as tx:
        runs = sorted(queries.suite_runs_by_id(tx, ids).values(), key=lambda run: run.id)
        _report(tx, document, runs, as_json)
    return exit_code(runs) if ran else 0


def _run(queued: list[SuiteRun], yes: bool) -> bool:
    plans = []
    with session.reading() as tx:
        for run in queued:
            with contextlib.suppress(Refusal):  # Its run will end with the reason.
                plans.append(running.plan_suite(tx, run.suite_id, run.version).eval)
    downloads = announce_plans(plans)
    suites = count(len(queued), "suite")
    if not (yes or (sys.stdin.isatty() and agrees(f"Run {suites} now?", yes))):
        left = f"This queued {suites} for `redraft serve` or a worker. Without one, use "
        show_notes([left + "`redraft suite run`, or pass --yes next time."])
        return False
    fetch(downloads)
    wait_for([run.suite_id for run in queued])
    return True


def _report(tx: Tx, document: dict[str, Any], runs: list[SuiteRun], as_json: bool) -> None:
    agents = dict.fromkeys(queries.require_suite(tx, run.suite_id).agent_id for run in runs)
    environments = [each for agent in agents for each in environments_of(tx, agent)]

    def show() -> None:
        show_runs(tx, runs)
        for environment in environments if any(run.outcome for run in runs) else ():
            show_environment(environment)

    added = {
        "suites": [describe_run(tx, run) for run in runs],
        "environments": list(map(describe_environment, environments)),
    }
    finish(as_json, document | added if runs else document, show)
