"""What an agent is, and what one side of an eval run answers with."""

from typing import Annotated

from pydantic import Field

from rules.values import Name, Text, Value

MAX_INSTRUCTIONS = 1_000_000
DEFAULT_MAX_TOKENS = 4096
DEFAULT_TIMEOUT_SECONDS = 120.0


class ModelSettings(Value):
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(gt=0, le=1_000_000)] = DEFAULT_MAX_TOKENS
    timeout: Annotated[float, Field(gt=0, le=3600)] = DEFAULT_TIMEOUT_SECONDS
    parallel_tool_calls: bool | None = None


class Spec(Value):
    description: Annotated[Text, Field(max_length=10_000)] = ""
    instructions: Annotated[Text, Field(max_length=MAX_INSTRUCTIONS)] = ""
    model: Name
    """The name of a model profile."""
    model_settings: ModelSettings = ModelSettings()
    max_steps: Annotated[int, Field(gt=0, le=200)] = 10


class Candidate(Value):
    """One side of any check: a spec, and whatever is overridden around it for that run only."""

    spec: Spec
