"""The limits on a user's file, and its bytes as text."""

import re
from collections.abc import Iterator, Sequence

from rules.errors import invalid

MAX_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_NESTING = 64
TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def check_size(size: int, filename: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise invalid(f"{filename} is larger than the limit of {limit // 2**20:,} MB.")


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
