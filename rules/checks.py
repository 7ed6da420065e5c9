"""The checks that a case can ask for, and how those that need only the answer grade it."""

from abc import abstractmethod
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rules.conversation import Answer
from rules.matching import clipped, comparable, contains, matcher, trimmed
from rules.money import MAX_USD, to_nanos, to_usd
from rules.values import JsonObject, Text, Value

MAX_CHECKS = 1000
MAX_PATTERN = 100_000


def _refuse_unquoted(value: Any) -> Any:
    # The spelling is lost by now. File readers still have it, and supply it on this error type.
    if isinstance(value, int | float):
        raise PydanticCustomError(
            "string_type", 'put it in quotes, so that text such as "007" or "1.10" stays as written'
        )
    return value


Quoted = Annotated[Text, BeforeValidator(_refuse_unquoted)]


class Grade(NamedTuple):
    passed: bool
    reason: str
    """What a person can act on."""
    value: float | None = None


class BaseCheck(Value):
    type: str
    optional: bool = False
    """An optional check that fails asks for a review and does not fail the try."""


class AnswerCheck(BaseCheck):
    @abstractmethod
    def grade(self, answer: Answer) -> Grade: ...


class Equals(AnswerCheck):
    type: Literal["equals"]
    value: Quoted
    case_sensitive: bool = False

    def grade(self, answer: Answer) -> Grade:
        wanted, given = clipped(self.value), answer.output
        if comparable(given, self.case_sensitive) == comparable(self.value, self.case_sensitive):
            return Grade(True, f'The answer is "{wanted}".')
        return Grade(False, f'The answer should be just "{wanted}", but is "{clipped(given)}".')


class Contains(AnswerCheck):
    type: Literal["contains", "not_contains"]
    value: Quoted = Field(min_length=1)
    case_sensitive: bool = False

    def grade(self, answer: Answer) -> Grade:
        found = contains(answer.output, self.value, self.case_sensitive)
        part = f'"{clipped(self.value)}"{" in this letter case" * self.case_sensitive}'
        if found == (self.type == "contains"):
            return Grade(True, f"The answer {'contains' if found else 'does not contain'} {part}.")
        return Grade(False, f"The answer {'must not' if found else 'should'} contain {part}.")


class Regex(AnswerCheck):
    type: Literal["regex"]
    pattern: Quoted = Field(min_length=1, max_length=MAX_PATTERN)

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        matcher(pattern)
        return pattern

    def grade(self, answer: Answer) -> Grade:
        found = matcher(self.pattern)(answer.output.strip())
        verb = "matches" if found else "should match"
        return Grade(found, f"The answer {verb} the pattern /{clipped(self.pattern)}/.")


class JsonSchema(AnswerCheck):
    type: Literal["json_schema"]
    json_schema: JsonObject = Field(alias="schema", default_factory=dict)

    @field_validator("json_schema")
    @classmethod
    def _is_usable(cls, schema: JsonObject) -> JsonObject:
        from rules.json_schemas import check_schema

        check_schema(schema)
        return schema

    def grade(self, answer: Answer) -> Grade:
        from rules.json_schemas import mismatch

        problem = mismatch(self.json_schema, answer.output)
        return Grade(not problem, problem or "The answer is JSON that fits the schema.")


class Length(AnswerCheck):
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

    def grade(self, answer: Answer) -> Grade:
        length = len(trimmed(answer.output))
        measured = f"The answer's length in characters is {length:,}"
        if length < self.min:
            return Grade(False, f"{measured}; it should be at least {self.min:,}.", length)
        if self.max is not None and length > self.max:
            return Grade(False, f"{measured}; it should be at most {self.max:,}.", length)
        return Grade(True, f"{measured}.", length)


class Cost(AnswerCheck):
    type: Literal["cost"]
    max_usd: Decimal = Field(ge=0, le=MAX_USD)

    def grade(self, answer: Answer) -> Grade:
        usd, limit = to_usd(answer.cost), to_nanos(self.max_usd)
        reason = f"The answer cost ${usd:f}; the limit is ${to_usd(limit):f}."
        return Grade(answer.cost <= limit, reason, float(usd))


class Latency(AnswerCheck):
    type: Literal["latency"]
    max_ms: int = Field(gt=0)

    def grade(self, answer: Answer) -> Grade:
        reason = f"The answer took {answer.latency_ms:,} ms; the limit is {self.max_ms:,} ms."
        return Grade(answer.latency_ms <= self.max_ms, reason, answer.latency_ms)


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
