"""Suites and their runs."""

from datetime import datetime

import strawberry

from models import agents as agent_rows
from models import evals as eval_rows
from models import suites as rows
from rules import releases, thresholds
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import Dataset
from schema.environments import Environment
from schema.evals import EvalEstimate, EvalRun
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.views import Node, View, enum, extends, field, find_node, node_type, optional, resolved
from services.suites import queries, running

enum(thresholds.SuiteOutcome, "How a suite judges an eval run.")
enum(rows.Trigger, "Why a suite ran.", "SuiteTrigger")

_ABOUT = {
    "allowed_regressions": "The most confirmed regressions with which it passes; at first 0.",
    "min_pass_rate": "The lowest pass rate with which it passes, from 0 to 1; at first 0.",
    "guards": "Whether its environment takes a version only after it passed on that version.",
    "on_publish": "Whether it runs on each version that is published.",
    "on_change": "Whether it runs when a bound skill, context file or knowledge base changes.",
    "schedule": "When it runs on the served version, as five cron fields.",
    "time_zone": "The time zone of `schedule`; at first UTC.",
}


@strawberry.type(description="What a suite demands. A failed must-pass case always fails it.")
class Threshold(View[thresholds.Threshold]):
    allowed_regressions: int = field(_ABOUT["allowed_regressions"])
    min_pass_rate: float = field(_ABOUT["min_pass_rate"])


@strawberry.type(description="How a suite judges, or would have judged, an eval run.")
class SuiteJudgement(View[thresholds.Judgement]):
    outcome: thresholds.SuiteOutcome = field("The outcome.")
    reasons: list[str] = field("Why, in sentences.")


@strawberry.type(description="A suite's threshold and triggers.")
class SuiteSettings(View[releases.SuiteSettings]):
    allowed_regressions: int = field(_ABOUT["allowed_regressions"])
    min_pass_rate: float = field(_ABOUT["min_pass_rate"])
    guards: bool = field(_ABOUT["guards"])
    on_publish: bool = field(_ABOUT["on_publish"])
    on_change: bool = field(_ABOUT["on_change"])
    schedule: str | None = field(_ABOUT["schedule"])
    time_zone: str = field(_ABOUT["time_zone"])


@strawberry.input(description="What is left out stays, and null resets it.")
class SuiteSettingsInput:
    allowed_regressions: int | None = optional(_ABOUT["allowed_regressions"])
    min_pass_rate: float | None = optional(_ABOUT["min_pass_rate"])
    guards: bool | None = optional(_ABOUT["guards"])
    on_publish: bool | None = optional(_ABOUT["on_publish"])
    on_change: bool | None = optional(_ABOUT["on_change"])
    schedule: str | None = optional(_ABOUT["schedule"])
    time_zone: str | None = optional(_ABOUT["time_zone"])


@node_type("sur", queries.suite_runs_by_id)
@strawberry.type(description="One time that a suite ran.")
class SuiteRun(Node, View[rows.SuiteRun]):
    trigger: rows.Trigger = field("Why it ran.")
    version: int = field("The number of the version that it tests.")
    baseline_version: int | None = field("The version that answers beside it, if one does.")
    threshold: Threshold = field("The suite's threshold when it began.")
    outcome: thresholds.SuiteOutcome | None = field("Null until it has ended.")
    reasons: list[str] = field("Why, in sentences.")
    created_at: datetime = field("When it was queued.")
    finished_at: datetime | None = field("When it ended.")

    @resolved("Its suite.")
    async def suite(self, info: Info) -> "Suite":
        return await find_node(info, self.row.suite_id)

    @resolved("Its eval run. Null while it is queued, and if it could not start.")
    async def eval_run(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.eval_run_id)

    @resolved("The eval run in which this version last passed, if it is measured against that.")
    async def reference(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.reference_id)

    @resolved("Whose rights it runs with.")
    async def requested_by(self, info: Info) -> Member:
        return await member(info, self.row.requested_by)


@node_type("sui", queries.suites_by_id)
@strawberry.type(description="A dataset, an environment and a threshold.")
class Suite(Node, View[rows.Suite]):
    name: str = field("Its name, within its agent.")
    settings: SuiteSettings = field("Its threshold and triggers.")
    pinned_version: int | None = field("The dataset's version that it asks, while it guards.")
    due_at: datetime | None = field("When its schedule next comes due.")
    created_at: datetime = field("When it was set up.")

    @resolved("The agent that it tests.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("The dataset that it asks.")
    async def dataset(self, info: Info) -> Dataset:
        return await find_node(info, self.row.dataset_id)

    @resolved("The environment that it watches.")
    async def environment(self, info: Info) -> Environment:
        return await find_node(info, self.row.environment_id)

    @resolved("Who saved it last. Its triggers run with that member's current rights.")
    async def set_up_by(self, info: Info) -> Member:
        return await member(info, self.row.set_up_by)

    @resolved("Its newest run.")
    async def last_run(self, info: Info) -> SuiteRun | None:
        return SuiteRun.maybe(await info.context.find(queries.last_runs, self.row.id))

    @resolved("Its history, newest first.")
    async def runs(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[SuiteRun]:
        return await connect(
            info, SuiteRun.of, lambda tx: queries.list_suite_runs(tx, self.row.id), first, after
        )

    @resolved("The estimate for `suiteRun` with the same `version`.")
    async def estimate(self, info: Info, version: int | None = None) -> EvalEstimate | None:
        plan = await info.context.read(running.plan_suite, self.row.id, version)
        return EvalEstimate.of(plan.eval)


@strawberry.type(description="The result of a change to a suite.")
class SuitePayload(Payload):
    suite: Suite | None = result("The suite.")


@strawberry.type(description="A suite's run that has been started.")
class SuiteRunPayload(Payload):
    suite_run: SuiteRun | None = result("The run.")


@extends(Agent)
class AgentSuites(View[agent_rows.Agent]):
    @resolved("Its suites whose dataset the caller may see.")
    async def suites(self, info: Info) -> list[Suite]:
        return [Suite.of(x) for x in await info.context.load(queries.suites_by_agent, self.row.id)]


@extends(Environment)
class EnvironmentSuites(View[agent_rows.Environment]):
    @resolved("Its suites whose dataset the caller may see.")
    async def suites(self, info: Info) -> list[Suite]:
        found = await info.context.load(queries.suites_by_agent, self.row.agent_id)
        return [Suite.of(row) for row in found if row.environment_id == self.row.id]


@extends(EvalRun)
class EvalRunSuite(View[eval_rows.EvalRun]):
    @resolved("The suite's run that it belongs to, if it does.")
    async def suite_run(self, info: Info) -> SuiteRun | None:
        return SuiteRun.maybe(await info.context.find(queries.suite_runs_by_eval_run, self.row.id))
