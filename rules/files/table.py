"""Reads any table of records: all of its rows, or none and the reasons."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from rules.conversation import RunRecord, Thumb
from rules.errors import Refusal, invalid
from rules.files.columns import Columns, Row, is_blank
from rules.files.delimited import delimited_rows
from rules.files.json_rows import json_rows
from rules.files.text import check_size, decode, listed, shown, within_limit
from rules.files.workbook import workbook_rows
from rules.values import explain, storable

R = TypeVar("R")
MAX_NAMED_ROWS = 20
_LOOKS_LIKE_JSON = re.compile(r"\s*(\[\s*)?\{")


@dataclass(frozen=True, slots=True)
class Part:
    record: RunRecord
    said: tuple[str, ...]
    """The fields of the record that stand above what other files tell."""
    asks: bool
    """False if the file lacks the question, so that the record's is a stand-in."""


@dataclass(frozen=True)
class Loaded(Generic[R]):
    records: list[R]
    notes: list[str]
    """What was not read, or was read in a way that the user should know of."""
    ratings: dict[str, tuple[Thumb, str | None]] = field(default_factory=dict)
    """A thumb and a comment by trace id, for runs that are not in the file."""
    parts: dict[str, Part] = field(default_factory=dict)
    """By trace id, what the file tells of runs that another file may have begun."""


@dataclass
class _Reading:
    """What the rows so far have shown."""

    columns: Columns
    matches: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict)
    """For each set of headers, the field of each header that is read."""
    unread: dict[str, None] = field(default_factory=dict)
    places_by_id: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    bad_rows: int = 0


def read_table(
    data: bytes, filename: str, columns: Columns, build: Callable[[dict[str, Any]], R]
) -> Loaded[R]:
    """Build a record from the fields of each row. One refusal names the bad rows."""
    notes: list[str] = []
    reading, records = _Reading(columns), []
    for place, row in within_limit(lambda: _rows(data, filename, columns, notes), data, filename):
        try:
            if (fields := _fields(row, place, reading)) is not None:
                records.append(build(fields))
        except ValueError as error:
            _record_problem(place, error, reading)
    _require_columns(reading, filename)
    if reading.bad_rows:
        raise _bad_rows(reading, filename)
    if not records:
        raise invalid(f"{filename} has no rows to import.")
    told = dict.fromkeys(notes + _unread_note(reading))
    return Loaded(records, [f"{filename}: {note}" for note in told])


def _rows(data: bytes, filename: str, columns: Columns, notes: list[str]) -> Iterator[Row]:
    check_size(len(data), filename)
    suffix = PurePath(filename).suffix.lower()
    if suffix in (".xlsx", ".xlsm", ".xls") or data.startswith(b"PK\x03\x04"):
        return workbook_rows(data, filename, columns, notes)
    text = decode(data, filename)
    if suffix in (".json", ".jsonl", ".ndjson") or _LOOKS_LIKE_JSON.match(text):
        return json_rows(text)
    return delimited_rows(text, filename, columns, notes)


def _fields(
    row: dict[str, Any] | ValueError, place: str, reading: _Reading
) -> dict[str, Any] | None:
    """The values of the cells that are filled, or None for a blank row."""
    if isinstance(row, ValueError):
        raise row
    if (match := reading.matches.get(headers := tuple(row))) is None:
        match = {header: name for name, header in reading.columns.match(headers).items()}
        reading.matches[headers] = match
    fields, blank = {}, True
    for header, cell in row.items():
        if cell == "" or is_blank(cell):
            continue
        blank = False
        if name := match.get(header):
            fields[name] = _read_cell(cell, name, reading.columns)
        else:
            reading.unread[header] = None
    if "id" in fields:
        _claim_id(storable(fields["id"]), place, reading)
    if not blank and "input" not in fields:
        raise ValueError("the input is empty")
    return None if blank else fields


def _read_cell(cell: Any, name: str, columns: Columns) -> Any:
    try:
        if isinstance(cell, ValueError):
            raise cell
        return columns.by_field[name].read(cell)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _claim_id(id: str, place: str, reading: _Reading) -> None:
    if (first := reading.places_by_id.setdefault(id, place)) != place:
        raise ValueError(f"the id {shown(id)} is already used in {first}")


def _record_problem(place: str, error: ValueError, reading: _Reading) -> None:
    reading.bad_rows += 1
    if reading.bad_rows <= MAX_NAMED_ROWS:
        problem = explain(error) if isinstance(error, ValidationError) else str(error)
        reading.problems.append(storable(f"{place}: {problem[:500]}"))


def _require_columns(reading: _Reading, filename: str) -> None:
    headers = list(dict.fromkeys(header for headers in reading.matches for header in headers))
    found = reading.columns.match(headers)
    for name, column in reading.columns.by_field.items():
        if headers and column.required and name not in found:
            raise reading.columns.missing(name, headers, filename)


def _bad_rows(reading: _Reading, filename: str) -> Refusal:
    rows = "1 bad row" if reading.bad_rows == 1 else f"{reading.bad_rows:,} bad rows"
    rest = reading.bad_rows - len(reading.problems)
    problems = [*reading.problems, *([f"and {rest:,} more"] if rest else [])]
    return invalid("\n  ".join([f"{filename} has {rows}, so nothing was imported:", *problems]))


def _unread_note(reading: _Reading) -> list[str]:
    if not reading.unread:
        return []
    known = ", ".join(reading.columns.by_field)
    return [
        f"these columns were not read: {listed(list(reading.unread))}. "
        f"To use one, rename it to one of: {known}."
    ]
