"""Suggestions, with their quotes and what can be decided about them."""

from datetime import datetime

import strawberry

from models import suggestions as rows
from models.agents import Agent as AgentRow
from rules.errors import forbidden
from rules.evidence import TextProposal
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.diffs import DiffLine
from schema.evals import EvalEstimate
from schema.payloads import Payload, UserError, result
from schema.runs import Run
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.runs.queries import runs_by_id
from services.suggestions import checks, decisions, queries
from services.suggestions.decisions import Decision

enum(rows.SuggestionState, "What was decided about a suggestion.")
enum(queries.Shelf, "Which suggestions to list. `PANEL` is waiting and decided.", "SuggestionShelf")


@strawberry.type(description="Words that were found in the run that they name.")
class Quote(View[rows.Quote]):
    label: str = field('What to call the run: "Conversation 1", "Test question 2".')

    @resolved("The words, as the run has them.")
    def text(self) -> str:
        return self.row.words

    @resolved("The run.")
    async def run(self, info: Info) -> Run | None:
        return Run.maybe(await info.context.find(runs_by_id, self.row.run_id))


@node_type("sug", queries.suggestions_by_id)
@strawberry.type(description="One proposed change to an agent's draft.")
class Suggestion(Node, View[rows.Suggestion]):
    state: rows.SuggestionState = field("What was decided.")
    fits_draft: bool = field("Whether its text still stands in the draft.")
    passage: str = field("The text that it replaces. Empty for an addition.")
    replacement: str = field("The text that it proposes.")
    own_wording: str | None = field("The text that a person accepted in its place.")
    rationale: str = field("Why.")
    expected_effect: str = field("What should get better.")
    unsupported: list[str] = field("Numbers, URLs and names that no evidence or spec holds.")
    dropped_quotes: int = field("Quotes that were not found, or were past a limit.")
    created_at: datetime = field("When it was made.")
    decided_at: datetime | None = field("When it was decided.")

    @resolved("Whether it lets the agent reach more. Instructions never do.")
    def widens_access(self) -> bool:
        return False

    @resolved("Its verified evidence.")
    async def quotes(self, info: Info) -> list[Quote]:
        found = await info.context.load(queries.quotes_by_suggestion, self.row.id)
        return [Quote.of(quote) for quote in found]

    @resolved("The change, within the draft.")
    async def diff(self, info: Info) -> list[DiffLine]:
        draft = (await find_node(info, self.row.agent_id)).row.draft
        return [DiffLine.of(line) for line in decisions.diff_of(self.row, draft.instructions)]

    @resolved("The agent that it would change.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("Whether the caller can accept or edit it now.")
    async def can_accept(self, info: Info) -> bool:
        return await self._blocked(info, Decision.ACCEPT) is None

    @resolved("Why accepting or editing would be refused.")
    async def accept_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.ACCEPT)

    @resolved("Why dismissing would be refused.")
    async def dismiss_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.DISMISS)

    @resolved("Why undoing would be refused.")
    async def undo_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.UNDO)

    async def _blocked(self, info: Info, decision: Decision) -> UserError | None:
        if not await info.context.find(queries.may_decide, self.row.agent_id):
            return UserError.of(forbidden("Deciding needs the right to edit the agent."))
        refusal = decisions.obstacle(self.row, decision)
        return UserError.of(refusal) if refusal else None


@strawberry.input(description="Words from a run, which are checked against it.")
class QuoteInput:
    run: strawberry.ID = field("A run of the agent.")
    text: str = field("The words.")


@strawberry.input(
    description="A change that another tool or a person proposes. "
    "It passes the same checks as a helper's."
)
class ProposalInput:
    passage: str = field("The text to replace. Empty adds the replacement at the end.")
    occurrence: int | None = field(
        "Which occurrence of the passage is meant, from 1. Needed when there are several.",
        default=None,
    )
    replacement: str = field("The new text.")
    rationale: str = field("Why.")
    expected_effect: str | None = field("What should get better.", default=None)
    quotes: list[QuoteInput] | None = field("The evidence.", default=None)

    def value(self) -> TextProposal:
        return TextProposal.parse(
            {
                "passage": self.passage,
                "occurrence": self.occurrence,
                "replacement": self.replacement,
                "rationale": self.rationale,
                "expected_effect": self.expected_effect or "",
                "citations": [{"label": each.run, "text": each.text} for each in self.quotes or ()],
            }
        )


@strawberry.type(description="The result of proposing or deciding.")
class SuggestionPayload(Payload):
    suggestion: Suggestion | None = result("The suggestion.")


@extends(Agent)
class AgentSuggestions(View[AgentRow]):
    @resolved("Its suggestions, oldest first. Needs `runs:view`.")
    async def suggestions(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        shelf: queries.Shelf = queries.Shelf.PANEL,
    ) -> Connection[Suggestion]:
        return await connect(
            info,
            Suggestion.of,
            lambda tx: queries.list_suggestions(tx, self.row.id, shelf),
            first,
            after,
        )

    @resolved("The estimate for `suggestionsCheck`.")
    async def check_estimate(
        self, info: Info, dataset: strawberry.ID | None = None
    ) -> EvalEstimate | None:
        return EvalEstimate.of(await info.context.read(checks.plan_check, self.row.id, dataset))
