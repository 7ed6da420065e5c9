"""Proposing, checking and deciding on suggestions."""

from decimal import Decimal

import strawberry
from strawberry import ID

from models import suggestions as rows
from rules.changes.policy import RULES
from rules.evidence import SettingProposal, SkillProposal, TextProposal
from rules.money import to_nanos
from schema.context import Info
from schema.evals import EvalRun, EvalRunPayload
from schema.payloads import mutation
from schema.proposals import ProposalInput, SettingProposalInput, SkillProposalInput
from schema.suggestions import Suggestion, SuggestionPayload
from schema.views import resolved
from services.suggestions import checks, decisions, proposals


def _payload(suggestion: rows.Suggestion) -> SuggestionPayload:
    return SuggestionPayload(suggestion=Suggestion.of(suggestion))


@strawberry.type
class Queries:
    @resolved("The settings that a suggestion may change.")
    def suggestible_settings(self) -> list[str]:
        return sorted(RULES)


@strawberry.type
class Mutations:
    @mutation("Propose a change to the instructions. It waits for a person like any other.")
    async def suggestion_propose(
        self, info: Info, agent: ID, proposal: ProposalInput
    ) -> SuggestionPayload:
        return _payload(
            await info.context.write(proposals.propose, agent, TextProposal.parse(proposal.data()))
        )

    @mutation("Propose a tool's name or description, or a part of the configuration.")
    async def suggestion_propose_setting(
        self, info: Info, agent: ID, proposal: SettingProposalInput
    ) -> SuggestionPayload:
        return _payload(
            await info.context.write(
                proposals.propose, agent, SettingProposal.parse(proposal.data())
            )
        )

    @mutation("Propose a new skill.")
    async def suggestion_propose_skill(
        self, info: Info, agent: ID, proposal: SkillProposalInput
    ) -> SuggestionPayload:
        return _payload(
            await info.context.write(proposals.propose, agent, SkillProposal.parse(proposal.data()))
        )

    @mutation("Create a suggested skill in your wording, and bind it. A repeat changes nothing.")
    async def suggestion_create_skill(
        self, info: Info, id: ID, name: str, description: str, body: str
    ) -> SuggestionPayload:
        return _payload(
            await info.context.write(decisions.create_skill, id, name, description, body)
        )

    @mutation("Write a suggestion into the draft.")
    async def suggestion_accept(self, info: Info, id: ID) -> SuggestionPayload:
        return _payload(await info.context.write(decisions.accept, id))

    @mutation("Accept a suggestion with your own wording for its passage or value.")
    async def suggestion_edit(self, info: Info, id: ID, text: str) -> SuggestionPayload:
        return _payload(await info.context.write(decisions.edit, id, text))

    @mutation("Turn a suggestion down. Later requests do not offer it again.")
    async def suggestion_dismiss(self, info: Info, id: ID) -> SuggestionPayload:
        return _payload(await info.context.write(decisions.dismiss, id))

    @mutation("Reverse accepting, editing or dismissing, while that still fits the draft.")
    async def suggestion_undo(self, info: Info, id: ID) -> SuggestionPayload:
        return _payload(await info.context.write(decisions.undo, id))

    @mutation(
        "Measure all waiting suggestions on held-out cases. "
        "`confirmedUsd` is the `atMostUsd` of `Agent.checkEstimate`."
    )
    async def suggestions_check(
        self,
        info: Info,
        agent: ID,
        confirmed_usd: Decimal,
        dataset: ID | None = None,
        suite: ID | None = None,
    ) -> EvalRunPayload:
        run = await info.context.write(
            checks.start_check, agent, suite or dataset, to_nanos(confirmed_usd)
        )
        return EvalRunPayload(eval_run=EvalRun.of(run))
