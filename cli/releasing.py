"""Drives promotions and suites from the terminal: estimate, confirm, wait and report."""

from collections.abc import Callable

from cli import session
from cli.evaluating import confirm_plans
from cli.output import finish, out
from cli.views.releases import print_move, print_runs
from cli.working import Step, work_off
from models.agents import Agent, Environment
from models.suites import SuiteRun
from rules.errors import invalid, not_found
from rules.thresholds import SuiteOutcome
from services.access.policy import named
from services.agents import promotions
from services.agents.environments import environment_named, require_environment
from services.agents.guards import guards_on
from services.evals.queries import eval_runs_by_id
from services.spending.ledger import cost_of
from services.suites import queries, running
from services.suites.catalogue import update_suite
from services.work.transaction import Tx


def promote(
    agent: str, name: str, version: int | None, override: str | None, yes: bool, as_json: bool
) -> int:
    with session.reading() as tx:
        environment = environment_named(tx, named(tx, Agent, agent), name)
        number = promotions.promotion_target(tx, environment, version)
    asked = _ask(
        environment,
        number,
        override,
        yes,
        lambda tx: promotions.promote(tx, environment.id, number, override),
    )
    return _report_move(environment.id, number, asked, as_json)


def roll_back(agent: str, name: str, override: str | None, yes: bool, as_json: bool) -> int:
    with session.reading() as tx:
        environment = environment_named(tx, named(tx, Agent, agent), name)
    number = promotions.rollback_target(environment)
    asked = _ask(
        environment,
        number,
        override,
        yes,
        lambda tx: promotions.roll_back(tx, environment.id, override),
    )
    return _report_move(environment.id, number, asked, as_json)


def run_suites(agent: str, name: str | None, version: int | None, yes: bool, as_json: bool) -> int:
    with session.reading() as tx:
        suites = queries.every_suite(tx, named(tx, Agent, agent).id)
        plans = [running.plan_suite(tx, s.id, version) for s in suites if name in (None, s.name)]
    if not plans:
        raise not_found(f"The suite '{name}'") if name else invalid(f"'{agent}' has no suites.")
    confirm_plans([plan.eval for plan in plans], False, yes)
    with session.writing() as tx:
        ids = [running.run_by_hand(tx, plan, plan.eval.price.at_most).id for plan in plans]
    wait_for([plan.suite.id for plan in plans])
    with session.reading() as tx:
        found = queries.suite_runs_by_id(tx, ids)
        runs = [found[each] for each in ids]
        print_runs(tx, runs, as_json)
    return exit_code(runs)


def repin(agent: str, name: str, as_json: bool) -> None:
    with session.writing() as tx:
        found = queries.find_suite(tx, named(tx, Agent, agent).id, name)
        if found is None:
            raise not_found(f"The suite '{name}'")
        if not found.settings.guards:
            raise invalid(f"'{name}' guards nothing, so it always asks the present cases.")
        version = update_suite(tx, found.id, {}, repin=True).pinned_version
    said = f"'{name}' guards with version {version} of its dataset."
    finish(as_json, {"suite": name, "dataset_version": version}, lambda: out.say(said))


def exit_code(runs: list[SuiteRun]) -> int:
    return 0 if all(run.outcome is SuiteOutcome.PASSES for run in runs) else _not_passed(runs)


def _ask(
    environment: Environment,
    number: int,
    override: str | None,
    yes: bool,
    move: Callable[[Tx], object],
) -> list[str]:
    """Make the move, unless a guard is known to fail. Answers the suites that it depends on."""
    with session.reading() as tx:
        guarded = override is None and number != environment.version
        guards = guards_on(tx, environment, number) if guarded else []
        if any(guard.failed for guard in guards):
            return [guard.suite.id for guard in guards if guard.run]
        plans = [running.plan_suite(tx, g.suite.id, number) for g in guards if not g.passed]
    if plans:
        confirm_plans([plan.eval for plan in plans], False, yes)
    with session.writing() as tx:
        move(tx)
    if plans:
        wait_for([plan.suite.id for plan in plans])
    return [guard.suite.id for guard in guards]


def _report_move(environment_id: str, number: int, suite_ids: list[str], as_json: bool) -> int:
    with session.reading() as tx:
        environment = require_environment(tx, environment_id)
        guards = [g for g in guards_on(tx, environment, number) if g.suite.id in suite_ids]
        last = queries.last_runs(tx, suite_ids)
        runs = [guard.run or last[guard.suite.id] for guard in guards]
        print_move(tx, environment, number, runs, as_json)
    return 0 if environment.version == number else _not_passed(runs)


def _not_passed(runs: list[SuiteRun]) -> int:
    return 1 if any(run.outcome is SuiteOutcome.FAILS for run in runs) else 2


def wait_for(suite_ids: list[str]) -> None:
    def look(tx: Tx) -> Step:
        ids = [r.eval_run_id for r in queries.last_runs(tx, suite_ids).values() if r.eval_run_id]
        runs = eval_runs_by_id(tx, ids).values()
        done, planned = sum(r.tries_done for r in runs), sum(r.tries_planned for r in runs)
        return Step("Running suites", done, planned, sum(cost_of(tx, ids).values()))

    work_off(look)
