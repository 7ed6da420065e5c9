"""Rows of JSON Lines, or of a JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rules.files.columns import Row
from rules.files.spelled import JSON, parse_json
from rules.files.text import TOO_DEEP, TOO_MANY_VALUES, lines
from rules.json_size import has_too_many_values

_SPREAD_OVER_LINES = re.compile(r"\s*(\[|(?=\{[ \t]*[\r\n]))")
_SKIMMING = json.JSONDecoder(parse_int=len, parse_float=len, object_hook=len, strict=False)
_FIRST_WINDOW = 2**14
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
    decode = _in_windows if has_too_many_values(text) else JSON.raw_decode
    while True:
        position = next(_BETWEEN_ITEMS.finditer(text, position)).end()
        line, counted, item = line + text.count("\n", counted, position), position, item + 1
        if text[position : position + 1] == closing and text[position:].strip() == closing:
            return
        try:
            value, position = decode(text, position)
        except (ValueError, RecursionError) as error:
            yield _broken(error, line)
            return
        yield f"line {line} (item {item})", _as_row(value)


def _in_windows(text: str, position: int) -> tuple[Any, int]:
    """Where an item ends is not known beforehand, so ever longer stretches are tried."""
    size = _FIRST_WINDOW
    while True:
        window = text[position : position + size]
        end = _end_of_item(window)
        if has_too_many_values(window[:end]):
            raise ValueError(TOO_MANY_VALUES)
        if end is not None or len(window) < size:
            return JSON.raw_decode(text, position)
        size *= 2


def _end_of_item(window: str) -> int | None:
    """Or where it is broken. None if it goes on beyond the window."""
    try:
        return _SKIMMING.raw_decode(window)[1]
    except json.JSONDecodeError as error:
        near_the_end = error.pos >= len(window) - len("-Infinity")
        return None if near_the_end or error.msg.startswith("Unterminated") else error.pos


def _broken(error: Exception, line: int) -> Row:
    if isinstance(error, json.JSONDecodeError):
        problem = f"not valid JSON ({error.msg}: character {error.colno})"
        return f"line {error.lineno}", ValueError(problem)
    return f"line {line}", error if isinstance(error, ValueError) else ValueError(TOO_DEEP)


def _as_row(value: Any) -> dict[str, Any] | ValueError:
    if isinstance(value, dict):
        return value
    return ValueError('must be an object, such as {"input": "…"}')
