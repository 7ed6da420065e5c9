"""A use case as a model can call it. It runs with the rights of the transaction's caller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pydantic_core

from rules.money import Price
from rules.redaction import redact
from rules.values import Value
from services.work.transaction import Tx

A = TypeVar("A", bound=Value)

MAX_RESULT = 60_000


@dataclass(frozen=True, slots=True)
class Tool(Generic[A]):
    """Its function's name and docstring are what the model is told."""

    function: Callable[..., Any]
    arguments: type[A]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @property
    def parameters(self) -> dict[str, Any]:
        return self.arguments.model_json_schema()

    def call(self, tx: Tx, arguments: Any, *more: Any) -> str:
        """The result as JSON, without credentials and visibly shortened. Raises `Refusal`."""
        result = self.function(tx, self.arguments.parse(arguments), *more)
        text = redact(pydantic_core.to_json(result).decode())
        return text if len(text) <= MAX_RESULT else f"{text[:MAX_RESULT]} [shortened]"


@dataclass(frozen=True, slots=True)
class Action(Tool[A]):
    """A tool that a person must approve. Its function also takes the amount that they confirmed."""

    title: Callable[[Tx, A], str]
    """What it would do, in Redraft's words and not the model's. It refuses what cannot be seen."""
    price: Callable[[Tx, A], Price] | None = None
