"""The checks that a case can ask for."""

from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rules.matching import matcher
from rules.money import MAX_USD
from rules.values import JsonObject, Text, Value


def _refuse_unquoted(value: Any) -> Any:
    # The spelling is lost by now. File readers still have it, and supply it on this error type.
    if isinstance(value, int | float):
        raise PydanticCustomError(
            "string_type", 'put it in quotes, so that text such as "007" or "1.10" stays as written'
        )
    return value


Quoted = Annotated[Text, BeforeValidator(_refuse_unquoted)]


class BaseCheck(Value):
    optional: bool = False
    """An optional check that fails asks for a review and does not fail the try."""


class Equals(BaseCheck):
    type: Literal["equals"]
    value: Quoted
    case_sensitive: bool = False


class Contains(BaseCheck):
    type: Literal["contains", "not_contains"]
    value: Quoted = Field(min_length=1)
    case_sensitive: bool = False


class Regex(BaseCheck):
    type: Literal["regex"]
    pattern: Quoted = Field(min_length=1)

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        matcher(pattern)
        return pattern


class JsonSchema(BaseCheck):
    type: Literal["json_schema"]
    json_schema: JsonObject = Field(alias="schema", default_factory=dict)

    @field_validator("json_schema")
    @classmethod
    def _is_usable(cls, schema: JsonObject) -> JsonObject:
        from rules.json_schemas import check_schema

        check_schema(schema)
        return schema


class Length(BaseCheck):
    type: Literal["length"]
    min: int = Field(default=0, ge=0)
    max: int | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError("give min, max or both")
        if self.max is not None and self.min > self.max:
            raise ValueError("min must not be greater than max")
        return self


class Cost(BaseCheck):
    type: Literal["cost"]
    max_usd: Decimal = Field(ge=0, le=MAX_USD)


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
