"""Checks of a knowledge draft within a session."""

from datetime import datetime

import strawberry

from models import gaps as rows
from models.sessions import ImprovementSession as SessionRow
from rules.progress import WorkStatus
from schema.cases import Case
from schema.comparisons import Comparison
from schema.context import Info
from schema.evals import EvalRun
from schema.gaps import KnowledgeDraft
from schema.sessions import ImprovementSession
from schema.spending import Estimate
from schema.views import View, enum, extends, field, find_node, resolved
from services.sessions import draft_checks, draft_results, money

enum(
    rows.CheckLevel,
    "`CONTEXT` assumes that the search finds the draft. `SEARCH` adds it to the real search.",
    "DraftCheckLevel",
)


@strawberry.type(description="The selected changes with and without a knowledge draft.")
class DraftCheck(View[rows.KnowledgeCheck]):
    id: strawberry.ID = field("Tells checks apart.")
    level: rows.CheckLevel = field("How the agent got the draft.")
    attempt: int = field("The attempt whose changes and held-out questions it used.")
    status: WorkStatus = field("How far it is. One that failed is not resumed: start another.")
    reason: str | None = field("Why it failed.")
    voided: bool = field("Whether the draft was changed after it began.")
    fixes_without_draft: int = field("Better answers that the search did not always give it to.")
    created_at: datetime = field("When it was started.")

    @resolved("The draft.")
    async def draft(self, info: Info) -> KnowledgeDraft:
        return await find_node(info, self.row.draft_id)

    @resolved("The result in words, for a caller who may see its questions.")
    async def summary(self, info: Info) -> str | None:
        readable = await find_node(info, self.row.eval_run_id)
        return draft_results.summary_of(self.row) if readable else None

    @resolved("Its result, in which `fixesWithoutDraft` are undecided. Null if it is void.")
    async def comparison(self, info: Info) -> Comparison | None:
        readable = await find_node(info, self.row.eval_run_id)
        return Comparison.maybe(self.row.comparison if readable else None)

    @resolved("The answers and grades.")
    async def eval_run(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.eval_run_id)


@strawberry.type(description="What a check of a knowledge draft would ask and cost.")
class DraftCheckPreview(View[draft_checks.Preview]):
    @resolved("The price of `sessionDraftCheck`. Null if the draft is not measurable.")
    async def estimate(self, info: Info) -> Estimate | None:
        if (plan := self.row.plan) is None:
            return None
        note = await info.context.read(money.budget_note, self.row.session, plan.price)
        return Estimate.of_step(plan.price, plan.asked, note)

    @resolved("How many more questions it needs.")
    def missing_questions(self) -> int:
        return self.row.missing

    @resolved("The questions that it would ask.")
    def questions(self) -> list[Case]:
        return [Case.of(each) for each in self.row.questions]

    @resolved("All held-out questions that the draft has not seen, which `cases` chooses from.")
    def independent_questions(self) -> list[Case]:
        return [Case.of(each) for each in self.row.independent]


@extends(ImprovementSession)
class SessionDraftChecks(View[SessionRow]):
    @resolved("Its checks of knowledge drafts, oldest first.")
    async def draft_checks(self, info: Info) -> list[DraftCheck]:
        found = await info.context.load(draft_checks.checks_by_session, self.row.id)
        return [DraftCheck.of(each) for each in found]

    @resolved("A check before it starts. Without `cases`, on the questions about its topic.")
    async def draft_check_preview(
        self,
        info: Info,
        draft: strawberry.ID,
        level: rows.CheckLevel,
        cases: list[strawberry.ID] | None = None,
    ) -> DraftCheckPreview | None:
        wish = draft_checks.Wish(self.row.id, draft, level, cases)
        return DraftCheckPreview.of(await info.context.read(draft_checks.preview_check, wish))
