"""An agent's spec, to read and to write."""

import strawberry

from rules import spec
from schema.views import View, field, optional


@strawberry.type(description="How the model is called.")
class ModelSettings:
    temperature: float | None = field("From 0 to 2.")
    top_p: float | None = field("Above 0, up to 1.")
    max_tokens: int = field("The most tokens in one reply.")
    timeout: float = field("Seconds for one call.")
    parallel_tool_calls: bool | None = field("Whether the model may call several tools at once.")


@strawberry.type(description="Everything that decides how an agent answers.")
class Spec(View[spec.Spec]):
    description: str = field("What the agent is for. It is not sent to the model.")
    instructions: str = field("The system text. It may hold `{{variables}}`.")
    model: str = field("The name of a model profile.")
    model_settings: ModelSettings = field("How the model is called.")
    max_steps: int = field("The most model calls in one run.")


@strawberry.input(description="A field that is left out stays, and null resets it.")
class ModelSettingsInput:
    temperature: float | None = optional("From 0 to 2.")
    top_p: float | None = optional("Above 0, up to 1.")
    max_tokens: int | None = optional("The most tokens in one reply.")
    timeout: float | None = optional("Seconds for one call.")
    parallel_tool_calls: bool | None = optional("Whether it may call several tools at once.")


@strawberry.input(description="A field that is left out stays, and null resets it.")
class SpecInput:
    description: str | None = optional("What the agent is for.")
    instructions: str | None = optional("The system text.")
    model: str | None = optional("The name of a model profile.")
    model_settings: ModelSettingsInput | None = optional("How the model is called.")
    max_steps: int | None = optional("The most model calls in one run.")
