"""Unquoted values keep their spelling, so that `1.10` is a number or text as its field needs."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rules.files.text import MAX_NESTING, TOO_DEEP, TOO_MANY_VALUES, shown
from rules.json_size import has_too_many_values

M = TypeVar("M", bound=BaseModel)


class Spelled(str):
    """An unquoted number or truth value, as it was written."""

    __slots__ = ()

    def meaning(self) -> Any:
        if self.lower() in ("true", "false"):
            return self.lower() == "true"
        return int(self) if self.lstrip("+-").isdigit() and len(self) < 1000 else float(self)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        repeated = next(key for key, value in pairs if found.pop(key, pairs) is pairs)
        raise ValueError(f"the key {shown(repeated)} occurs twice")
    return found


# Data frames write NaN for a missing value.
JSON = json.JSONDecoder(
    parse_int=Spelled,
    parse_float=Spelled,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_object,
    strict=False,
)


def parse_json(text: str) -> Any:
    """JSON data with `Spelled` numbers. Raises ValueError."""
    if has_too_many_values(text):
        raise ValueError(TOO_MANY_VALUES)
    try:
        return JSON.decode(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}: character {error.pos + 1})") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return str(value) if isinstance(value, str) else _json_text(value, 0)


def _json_text(value: Any, depth: int) -> str:
    if depth > MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if isinstance(value, list):
        return "[" + ", ".join(_json_text(item, depth + 1) for item in value) + "]"
    if isinstance(value, dict):
        pairs = (f"{_json_text(k, depth)}: {_json_text(v, depth + 1)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    return str(value) if isinstance(value, Spelled) else json.dumps(value, ensure_ascii=False)


def meant(value: Any, depth: int = 0) -> Any:
    """A copy in which every `Spelled` value is its number or truth value."""
    if depth > MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if isinstance(value, dict):
        return {k: v if type(v) is str else meant(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [item if type(item) is str else meant(item, depth + 1) for item in value]
    return value.meaning() if isinstance(value, Spelled) else value


def validate(model: type[M], written: dict[str, Any]) -> M:
    """Validate, giving the spelling of an unquoted value to each field that wants text."""
    data = meant(written)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        for problem in error.errors():
            if isinstance(problem["input"], int | float):
                _respell(data, written, problem["loc"])
    return model.model_validate(data)


def _respell(data: Any, written: Any, location: Sequence[str | int]) -> None:
    for step in location:
        # A location also holds the tags of unions, which are not in the data.
        if isinstance(data, dict) and step not in data:
            continue
        if not isinstance(data[step], dict | list):
            data[step] = as_text(written[step])
            return
        data, written = data[step], written[step]
