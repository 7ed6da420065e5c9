"""The limits on a user's file, and its bytes as text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from rules.errors import invalid
from rules.json_size import MAX_VALUES

T = TypeVar("T")

MAX_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_NESTING = 64
MAX_COLUMNS = 20_000
TOO_WIDE = f"has more than {MAX_COLUMNS:,} columns"
TOO_MANY_VALUES = f"holds more than {MAX_VALUES:,} values"
TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def check_size(size: int, filename: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise invalid(f"{filename} is larger than the limit of {limit // 2**20:,} MB.")


def _check_rows(count: int, filename: str) -> None:
    if count > MAX_ROWS:
        raise invalid(f"{filename} has more than {MAX_ROWS:,} rows. Split it into parts.")


def within_limit(rows: Callable[[], Iterable[T]], data: bytes, filename: str) -> Iterator[T]:
    """A file with very many lines is counted first, before its records fill the memory."""
    if data.count(b"\n") > MAX_ROWS:
        _check_rows(sum(1 for _ in islice(rows(), MAX_ROWS + 1)), filename)
    for count, row in enumerate(rows(), 1):
        _check_rows(count, filename)
        yield row


def decode(data: bytes, filename: str) -> str:
    """The text of a UTF-8 file, without its byte-order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise invalid(
            f"{filename} is not UTF-8 text (line {line}). Save it again with the encoding UTF-8; "
            "in Excel, choose 'CSV UTF-8'."
        ) from None


def lines(text: str) -> Iterator[str]:
    """Lines with their endings. Unlike `splitlines`, only CR and LF end one."""
    return map(re.Match.group, _LINE.finditer(text))


def shown(text: str) -> str:
    """A user's value, short and safe enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def listed(names: Sequence[str], most: int = 30) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + rest
