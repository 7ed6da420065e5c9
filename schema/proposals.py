"""Changes that a person or another program proposes."""

from typing import Any

import strawberry
from strawberry.scalars import JSON

from schema.views import field, given


@strawberry.input(description="Words from a run, which are checked against it.")
class QuoteInput:
    run: strawberry.ID = field("A run of the agent.")
    text: str = field("The words.")


@strawberry.input
class Reasons:
    rationale: str = field("Why.")
    expected_effect: str | None = field("What should get better.", default=None)
    quotes: list[QuoteInput] | None = field("The evidence.", default=None)

    def data(self) -> dict[str, Any]:
        data = given(self) | {"expected_effect": self.expected_effect or ""}
        cited = [{"label": each["run"], "text": each["text"]} for each in data.pop("quotes") or ()]
        return data | {"citations": cited}


@strawberry.input(
    description="A change that another tool or a person proposes. "
    "It passes the same checks as a helper's."
)
class ProposalInput(Reasons):
    passage: str = field("The text to replace. Empty adds the replacement at the end.")
    occurrence: int | None = field(
        "Which occurrence of the passage is meant, from 1. Needed when there are several.",
        default=None,
    )
    replacement: str = field("The new text.")


@strawberry.input(description="A change to a tool's text or to the configuration.")
class SettingProposalInput(Reasons):
    setting: str = field("One of `suggestibleSettings`. Any other is refused.")
    target: str | None = field("The tool, specialist or resource that is meant.", default=None)
    value: JSON | None = field(
        "The new value. True binds, adds or requires; false takes away.", default=None
    )


@strawberry.input(description="A new skill. It needs quotes from three different answers.")
class SkillProposalInput(Reasons):
    name: str = field("Its name.")
    description: str = field("When the agent should load it.")
    body: str = field("Its instructions.")
