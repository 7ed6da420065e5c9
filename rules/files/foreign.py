"""The rows of a file that another tool wrote, whose header is not Redraft's."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rules.errors import Refusal, invalid
from rules.files.columns import HEADER_WITHIN_ROWS, Row
from rules.files.json_rows import json_rows
from rules.files.text import MAX_COLUMNS, TOO_WIDE, check_size, decode, lines, within_limit

_JSON = re.compile(r"\s*[\[{]")
_HEADER = re.compile(r'__\w|(?:[,;\t][ "]*\w[^,;\t]*){3}')


def first_row(data: bytes, filename: str) -> dict[str, Any]:
    """What tells whose file it is. Empty if it cannot be read, which the usual reader explains."""
    try:
        _, row = next(_rows(data, filename), ("", {}))
    except Refusal:
        return {}
    return row if isinstance(row, dict) else {}


def every_row(data: bytes, filename: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, row in within_limit(lambda: _rows(data, filename), data, filename):
        if isinstance(row, ValueError):
            raise invalid(f"{filename}, {place}: {row}. Nothing was imported.")
        yield place, row


def _rows(data: bytes, filename: str) -> Iterator[Row]:
    check_size(len(data), filename)
    text = decode(data, filename)
    if _JSON.match(text):
        return json_rows(text)
    return _csv_rows(text)


def _csv_rows(text: str) -> Iterator[Row]:
    """A spreadsheet may have saved it again, with its own separator."""
    above, header = _header(text)
    delimiter = max(",;\t", key=header.count)
    padded = 0 < header.count(delimiter) == header.count(f"{delimiter} ")
    reader = csv.DictReader(
        islice(lines(text), above, None),
        restkey="",
        restval="",
        delimiter=delimiter,
        skipinitialspace=padded,
        strict=True,
    )
    try:
        if len(reader.fieldnames or ()) > MAX_COLUMNS:
            yield f"line {above + 1}", ValueError(TOO_WIDE)
            return
        for row in reader:
            too_wide = isinstance(row.get(""), list)
            problem = ValueError("it has more cells than the header")
            yield f"line {above + reader.line_num}", problem if too_wide else row
    except csv.Error:
        yield f"line {above + reader.line_num}", ValueError("a double quote is not closed")


def _header(text: str) -> tuple[int, str]:
    """How many lines lie above it, and the line. A title has fewer cells than these tools write."""
    first = list(islice(lines(text), HEADER_WITHIN_ROWS))
    headers = ((above, line) for above, line in enumerate(first) if _HEADER.search(line[:1000]))
    return next(headers, (0, "".join(first[:1])))
