"""What a suggestion would change. Everything is shown by name."""

from decimal import Decimal
from typing import Annotated, cast

import strawberry
from strawberry.scalars import JSON

from models import suggestions as rows
from rules.changes import kinds
from schema.context import Info
from schema.spending import usd_or_none
from schema.views import View, enum, field, resolved
from services.suggestions import model_change

enum(kinds.Kind, "The groups in which suggestions are listed.", "SuggestionKind")


@strawberry.type(description="A change to one passage of the instructions.")
class InstructionsChange(View[kinds.TextChange]):
    passage: str = field("The text that it replaces. Empty for an addition.")
    replacement: str = field("The text that it proposes.")


@strawberry.type(description="A new value for one setting, or for a tool's name or description.")
class SettingChange(View[kinds.SettingChange]):
    setting: str = field("Such as `max_steps` or `tool.description`.")
    target: str | None = field("The tool, specialist or MCP server that is meant.")

    @resolved("The value that it replaces.")
    def before(self) -> JSON | None:
        return cast(JSON, self.row.before.shown)

    @resolved("The value that it proposes.")
    def after(self) -> JSON | None:
        return cast(JSON, self.row.after.shown)


@strawberry.type(description="What a run costs on two models, from the agent's latest runs.")
class CostPerRun(View[model_change.CostPerRun]):
    runs: int = field("How many runs it is from.")
    rough: bool = field("Whether those are fewer than five.")

    @resolved("On today's model.")
    def before_usd(self) -> Decimal | None:
        return usd_or_none(self.row.before)

    @resolved("On the proposed model.")
    def after_usd(self) -> Decimal | None:
        return usd_or_none(self.row.after)


@strawberry.type(description="Another model. It is accepted only after a check on that model.")
class ModelChange:
    before: str = field("Today's model profile.")
    after: str = field("The proposed one.")
    agent_id: strawberry.Private[str]

    @resolved("What a run costs on each.")
    async def cost_per_run(self, info: Info) -> CostPerRun:
        return CostPerRun.of(
            await info.context.read(
                model_change.cost_per_run, self.agent_id, self.before, self.after
            )
        )


@strawberry.type(description="Tools that should wait for a person.")
class ApprovalChange(View[kinds.ApprovalChange]):
    approvals: list[str] = field("The tools' keys.")


@strawberry.type(description="A knowledge base or a context file to bind or unbind.")
class BindingChange(View[kinds.BindingChange]):
    place: str = field("`knowledge` or `context_files`.")
    name: str = field("Its name.")
    bind: bool = field("False unbinds it.")


@strawberry.type(description="A new skill, or an idea for one.")
class NewSkill:
    name: str = field("Its name.")
    description: str = field("When the agent should load it.")
    body: str = field("Its instructions.")
    answers: int = field("In how many different answers the procedure was found.")
    is_idea: bool = field("With fewer than three, it is taken only by `suggestionCreateSkill`.")


Change = Annotated[
    InstructionsChange | SettingChange | ModelChange | ApprovalChange | BindingChange | NewSkill,
    strawberry.union("Change", description="What a suggestion would change."),
]


def change_of(suggestion: rows.Suggestion) -> Change:
    match change := suggestion.change:
        case kinds.TextChange():
            return InstructionsChange.of(change)
        case kinds.SettingChange(setting="model"):
            return ModelChange(
                before=change.before.shown, after=change.after.shown, agent_id=suggestion.agent_id
            )
        case kinds.SettingChange():
            return SettingChange.of(change)
        case kinds.ApprovalChange():
            return ApprovalChange.of(change)
        case kinds.BindingChange():
            return BindingChange.of(change)
        case kinds.SkillChange():
            return NewSkill(**dict(change.wording), answers=change.answers, is_idea=change.is_idea)
