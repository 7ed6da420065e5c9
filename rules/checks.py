"""The checks that a case can ask for."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from rules.values import JsonObject, Text, Value


class BaseCheck(Value):
    optional: bool = False
    """An optional check that fails asks for a review and does not fail the try."""


class Equals(BaseCheck):
    type: Literal["equals"]
    value: Text
    case_sensitive: bool = False


class Contains(BaseCheck):
    type: Literal["contains", "not_contains"]
    value: Text = Field(min_length=1)
    case_sensitive: bool = False


class Regex(BaseCheck):
    type: Literal["regex"]
    pattern: Text


class JsonSchema(BaseCheck):
    type: Literal["json_schema"]
    json_schema: JsonObject = Field(alias="schema", default_factory=dict)


class Length(BaseCheck):
    type: Literal["length"]
    min: int = Field(default=0, ge=0)
    max: int | None = Field(default=None, ge=0)


class Cost(BaseCheck):
    type: Literal["cost"]
    max_usd: Decimal = Field(ge=0)


class Latency(BaseCheck):
    type: Literal["latency"]
    max_ms: int = Field(gt=0)


class Retrieval(BaseCheck):
    """How well the search must have found the case's expected documents."""

    type: Literal["retrieval"]
    min_recall: float | None = Field(default=None, ge=0, le=1)
    max_rank: int | None = Field(default=None, gt=0)


class Criterion(BaseCheck):
    """A statement about the answer that the judge grades: yes or no, or from 1 to 5."""

    type: Literal["criterion"]
    name: Text = Field(min_length=1, max_length=100)
    description: Text = Field(min_length=1)
    min_score: int | None = Field(default=None, ge=1, le=5)


Check = Annotated[
    Equals | Contains | Regex | JsonSchema | Length | Cost | Latency | Retrieval | Criterion,
    Field(discriminator="type"),
]
