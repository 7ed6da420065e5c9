"""Checks of suggestions, and the draft's test."""

import asyncio

import strawberry

from models.agents import Agent as AgentRow
from models.evals import EvalRun as EvalRunRow
from models.suggestions import Check
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.evals import EvalEstimate, EvalRun
from schema.suggestions import Suggestion
from schema.suites import SuiteJudgement
from schema.views import View, enum, extends, field, find_node, resolved
from services.suggestions import check_results, checks, draft_test, targets

enum(draft_test.TestState, "Whether the draft was measured against the last version.")


@strawberry.type(description="The draft's test, to show before publishing.")
class DraftTest(View[draft_test.DraftTest]):
    state: draft_test.TestState = field("A check against a draft never counts.")
    summary: str = field("The same in a sentence, with the verdict.")

    @resolved("The test, also when it is out of date.")
    def eval_run(self) -> EvalRun | None:
        return EvalRun.maybe(self.row.run)


@strawberry.type(description="An eval run that measured suggestions.")
class SuggestionCheck(View[Check]):
    @resolved("The eval run.")
    async def eval_run(self, info: Info) -> EvalRun:
        return await find_node(info, self.row.eval_run_id)

    @resolved("What it measured, each with the effect that was expected.")
    async def suggestions(self, info: Info) -> list[Suggestion]:
        return list(
            await asyncio.gather(*(find_node(info, key) for key in self.row.suggestion_ids))
        )

    @resolved("Its result in one sentence, once it has ended.")
    async def summary(self, info: Info) -> str | None:
        return await info.context.find(check_results.summaries, self.row.eval_run_id)


@strawberry.type(description="How a suite would have judged a check, by its threshold then.")
class SuiteVerdict(View[targets.SuiteVerdict]):
    suite_name: str = field("The suite. The check is not in its history.")
    judgement: SuiteJudgement = field("The outcome, with its reasons.")
    text: str = field("The same in a sentence.")


@extends(EvalRun)
class CheckOnSuite(View[EvalRunRow]):
    @resolved("For a finished check on a suite, how that would have judged.")
    async def suite_verdict(self, info: Info) -> SuiteVerdict | None:
        return SuiteVerdict.maybe(await info.context.find(targets.suite_verdicts, self.row.id))


@extends(Agent)
class AgentChecks(View[AgentRow]):
    @resolved("The estimate for `suggestionsCheck`.")
    async def check_estimate(
        self, info: Info, dataset: strawberry.ID | None = None, suite: strawberry.ID | None = None
    ) -> EvalEstimate | None:
        return EvalEstimate.of(
            (await info.context.read(checks.plan_check, self.row.id, suite or dataset)).plan
        )

    @resolved(
        "Checks of suggestions since the last version, newest first. Needs `runs:view`.",
        name="checks",
    )
    async def all_checks(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[SuggestionCheck]:
        return await connect(
            info,
            SuggestionCheck.of,
            lambda tx: check_results.list_checks(tx, self.row.id),
            first,
            after,
        )

    @resolved("Whether the draft, as it is now, has been tested.", name="draftTest")
    async def test_of_draft(self, info: Info) -> DraftTest:
        return DraftTest.of(await info.context.read(draft_test.draft_test, self.row.id))
