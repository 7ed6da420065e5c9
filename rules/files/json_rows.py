"""Rows of JSON Lines, or of a JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rules.files.columns import Row
from rules.files.spelled import JSON, parse_json
from rules.files.text import TOO_DEEP, lines

_SPREAD_OVER_LINES = re.compile(r"\s*(\[|(?=\{[ \t]*[\r\n]))")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def json_rows(text: str) -> Iterator[Row]:
    if opening := _SPREAD_OVER_LINES.match(text):
        return _items(text, opening.end(), closing="]" if opening[1] else "")
    return _one_a_line(text)


def _one_a_line(text: str) -> Iterator[Row]:
    for number, line in enumerate(lines(text), 1):
        # Files that were joined keep their byte-order marks.
        if line := line.lstrip("\ufeff").rstrip():
            try:
                yield f"line {number}", _as_row(parse_json(line))
            except ValueError as error:
                yield f"line {number}", error


def _items(text: str, position: int, closing: str) -> Iterator[Row]:
    """One object at a time, so that each has a line. Broken JSON ends the reading."""
    line, counted, item = 1, 0, 0
    while True:
        position = next(_BETWEEN_ITEMS.finditer(text, position)).end()
        line, counted, item = line + text.count("\n", counted, position), position, item + 1
        if text[position : position + 1] == closing and text[position:].strip() == closing:
            return
        try:
            value, position = JSON.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            yield _broken(error, line)
            return
        yield f"line {line} (item {item})", _as_row(value)


def _broken(error: Exception, line: int) -> Row:
    if isinstance(error, json.JSONDecodeError):
        problem = f"not valid JSON ({error.msg}: character {error.colno})"
        return f"line {error.lineno}", ValueError(problem)
    return f"line {line}", error if isinstance(error, ValueError) else ValueError(TOO_DEEP)


def _as_row(value: Any) -> dict[str, Any] | ValueError:
    if isinstance(value, dict):
        return value
    return ValueError('must be an object, such as {"input": "…"}')
