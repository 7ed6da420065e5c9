"""`{{variables}}` in instructions. Any other braces are text."""

import re
from collections.abc import Mapping

from rules.errors import invalid

MAX_FILLED_IN = 4_000_000
_VARIABLE = re.compile(r"\{\{[ \t]*+([^\W\d][\w.-]*+)[ \t]*+\}\}")


def names(text: str) -> set[str]:
    return set(_VARIABLE.findall(text))


def fill(text: str, variables: Mapping[str, str]) -> str:
    """Fill in one pass, so braces in a value stay text. An unfilled variable stays as written."""
    if not variables:
        return text
    if sum(len(variables.get(name, "")) for name in _VARIABLE.findall(text)) > MAX_FILLED_IN:
        raise invalid(f"Variables fill at most {MAX_FILLED_IN:,} characters into one text.")
    return _VARIABLE.sub(lambda found: variables.get(found[1], found[0]), text)


def missing(text: str, variables: Mapping[str, str]) -> list[str]:
    """The variables that `fill` would leave unfilled, in the order of their first use."""
    return [name for name in dict.fromkeys(_VARIABLE.findall(text)) if name not in variables]
