"""The base of every value, and the text that both databases can store."""

import hashlib
import json
import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from rules.errors import invalid

_MOST_EXPLAINED = 20
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSTORABLE.sub(lambda found: "\u2400" if found[0] == "\x00" else "\ufffd", text)


def storable_json(value: Any) -> Any:
    """`storable`, applied to every text inside lists and objects."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable_json(key): storable_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable_json(item) for item in value]
    return value


Text = Annotated[str, BeforeValidator(storable_json)]
JsonObject = Annotated[dict[str, Any], BeforeValidator(storable_json)]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=100)]


def digest(*parts: Any) -> str:
    """A stable fingerprint of JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def patched(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A JSON merge patch: objects are merged, None resets a key, and the rest is replaced."""
    merged = dict(data)
    for key, change in changes.items():
        if change is None:
            merged.pop(key, None)
        elif isinstance(change, dict):
            merged[key] = patched(merged.get(key) or {}, change)
        else:
            merged[key] = change
    return merged


def explain(error: ValidationError) -> str:
    """Pydantic's findings as one line for a user, without the values, which may be secret."""
    wording = {
        "extra_forbidden": "unknown key",
        "missing": "missing",
        "string_pattern_mismatch": "use only letters, digits, '.', '_' and '-'",
    }
    problems = []
    for problem in error.errors(include_input=False, include_url=False)[:_MOST_EXPLAINED]:
        place = ".".join(str(part) for part in problem["loc"])
        message = wording.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        problems.append(f"{place}: {message}" if place else message)
    if rest := error.error_count() - len(problems):
        problems.append(f"and {rest:,} more")
    return "; ".join(problems)


class Value(BaseModel):
    """Immutable, and refuses keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, data: Any) -> Self:
        """Validate what a user sent, refusing it with `INVALID`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise invalid(explain(error), *map(str, error.errors()[0]["loc"])) from None

    def stored(self) -> dict[str, Any]:
        """JSON data without defaults, so that a field added later changes no fingerprint."""
        return self.model_dump(mode="json", exclude_defaults=True, by_alias=True)

    def fingerprint(self) -> str:
        return digest(self.stored())
