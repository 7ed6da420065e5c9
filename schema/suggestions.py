"""Suggestions, with their quotes and what can be decided about them."""

from datetime import datetime

import strawberry

from models import suggestions as rows
from models.agents import Agent as AgentRow
from rules.changes.kinds import Kind
from schema.agents import Agent
from schema.changes import Change, change_of
from schema.connections import Connection, connect
from schema.context import Info
from schema.diffs import DiffLine
from schema.members import Member
from schema.payloads import Payload, UserError, result
from schema.runs import Run
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.runs.queries import runs_by_id
from services.suggestions import queries
from services.suggestions.obstacles import Decision, obstacles
from services.suggestions.quotes import quotes_of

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


async def quotes_for(info: Info, derived_id: str) -> list[Quote]:
    return [Quote.of(quote) for quote in await info.context.load(quotes_of, derived_id)]


@node_type("sug", queries.suggestions_by_id)
@strawberry.type(description="One proposed change to an agent's draft.")
class Suggestion(Node, View[rows.Suggestion]):
    state: rows.SuggestionState = field("What was decided.")
    kind: Kind = field("The group that it is listed in.")
    fits_draft: bool = field("Whether what it changes still stands in the draft.")
    rationale: str = field("Why.")
    expected_effect: str = field("What should get better.")
    unsupported: list[str] = field("Numbers, URLs and names that no evidence or spec holds.")
    dropped_quotes: int = field("Quotes that were not found, or were past a limit.")
    created_at: datetime = field("When it was made.")
    decided_at: datetime | None = field("When it was decided.")

    @resolved("What it does, in a few words.")
    def title(self) -> str:
        return self.row.change.title

    @resolved("What it would change.")
    def change(self) -> Change:
        return change_of(self.row)

    @resolved("The text or value that it replaces.")
    def passage(self) -> str:
        return self.row.change.texts[0]

    @resolved("What it puts there: the proposal, or a person's own wording.")
    def replacement(self) -> str:
        return self.row.change.texts[1]

    @resolved("Whether a person gave it their own wording.")
    def reworded(self) -> bool:
        return self.row.change.is_reworded

    @resolved("Whether it is a text or a single value, which a person may reword.")
    def editable(self) -> bool:
        return self.row.change.is_editable

    @resolved("Whether it lets the agent reach more.")
    def widens_access(self) -> bool:
        return bool(self.row.change.widens)

    @resolved("All that it lets the agent reach, by name.")
    def adds_access_to(self) -> list[str]:
        return list(self.row.change.widens)

    @resolved("Tools that wait for a person once it is accepted, and also after an undo.")
    def adds_approvals(self) -> list[str]:
        return list(self.row.change.approvals)

    @resolved("Its verified evidence.")
    async def quotes(self, info: Info) -> list[Quote]:
        return await quotes_for(info, self.row.id)

    @resolved("The change within the draft, or as it would be with another `wording`.")
    async def diff(self, info: Info, wording: str | None = None) -> list[DiffLine]:
        draft = (await find_node(info, self.row.agent_id)).row.draft
        return [DiffLine.of(line) for line in queries.diff_in(draft, self.row, wording)]

    @resolved("The agent that it would change.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("Who decided.")
    async def decided_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.decided_by)

    @resolved("Whether the caller can accept it now.")
    async def can_accept(self, info: Info) -> bool:
        return await self._blocked(info, Decision.ACCEPT) is None

    @resolved("Why accepting would be refused.")
    async def accept_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.ACCEPT)

    @resolved("Why accepting it in any other wording would be refused.")
    async def edit_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.EDIT)

    @resolved("Why `suggestionCreateSkill` would be refused.")
    async def create_skill_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.CREATE_SKILL)

    @resolved("Why dismissing would be refused.")
    async def dismiss_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.DISMISS)

    @resolved("Why undoing would be refused.")
    async def undo_blocked(self, info: Info) -> UserError | None:
        return await self._blocked(info, Decision.UNDO)

    async def _blocked(self, info: Info, decision: Decision) -> UserError | None:
        refusals = await info.context.find(obstacles, (self.row.id, decision))
        return UserError.of(refusals[0]) if refusals else None


@strawberry.type(description="How many suggestions of one kind the panel holds.")
class SuggestionCount:
    kind: Kind = field("The kind.")
    waiting: int = field("Those to review.")
    decided: int = field("Those that were decided.")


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
        kind: Kind | None = None,
    ) -> Connection[Suggestion]:
        return await connect(
            info,
            Suggestion.of,
            lambda tx: queries.list_suggestions(tx, self.row.id, shelf, kind),
            first,
            after,
        )

    @resolved("The panel's counts, for each kind that it holds. Needs `runs:view`.")
    async def suggestion_counts(self, info: Info) -> list[SuggestionCount]:
        counts = await info.context.read(queries.count_panel, self.row.id)
        return [SuggestionCount(kind=kind, waiting=a, decided=b) for kind, a, b in counts]
