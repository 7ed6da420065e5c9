"""The parameters of a GraphQL request, as every transport carries them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from rules.json_size import MAX_VALUES, has_too_many_values
from rules.values import storable
from schema.errors import Rejection

MAX_NESTING = 100


@dataclass(frozen=True, slots=True)
class Parameters:
    query: str
    variables: dict[str, Any]
    operation_name: str | None


def bad_request(why: str, status: int = 400) -> Rejection:
    return Rejection("BAD_REQUEST", why, status)


def read_json(text: str | bytes | bytearray) -> Any:
    """JSON whose strings can all be stored and sent back: no NUL and no lone surrogate."""
    if has_too_many_values(text):
        raise Rejection("BODY_TOO_LARGE", f"JSON holds at most {MAX_VALUES:,} values.", 413)
    try:
        return _cleaned(json.loads(text, parse_constant=_not_json), MAX_NESTING)
    except ValueError as error:
        raise bad_request(f"This is not valid JSON: {error}") from None
    except RecursionError:
        raise _too_deep() from None


def from_json(given: Any) -> Parameters:
    if not isinstance(given, dict) or not isinstance(given.get("query"), str):
        raise bad_request("Send one JSON object whose `query` is a string.")
    if not isinstance(given.get("operationName"), str | None):
        raise bad_request("`operationName` must be a string.")
    for name in ("variables", "extensions"):
        if not isinstance(given.get(name), dict | None):
            raise bad_request(f"`{name}` must be an object.")
    chosen = given.get("operationName") or None
    return Parameters(given["query"], given.get("variables") or {}, chosen)


def from_url(given: Mapping[str, str]) -> Parameters:
    objects = {name: read_json(given.get(name) or "null") for name in ("variables", "extensions")}
    return from_json({**given, **objects})


def _cleaned(value: Any, levels: int) -> Any:
    if levels < 0:
        raise _too_deep()
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_cleaned(item, levels - 1) for item in value]
    if isinstance(value, dict):
        return {storable(key): _cleaned(item, levels - 1) for key, item in value.items()}
    return value


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number.")


def _too_deep() -> Rejection:
    return Rejection("TOO_DEEP", f"JSON may be nested at most {MAX_NESTING} levels deep.", 400)
