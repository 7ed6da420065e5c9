"""Which header means which field, and where a table's header is."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.errors import Refusal, invalid
from rules.files.text import MAX_COLUMNS, TOO_WIDE, listed, shown

HEADER_WITHIN_ROWS = 100

Line = tuple[str, Sequence[Any] | ValueError]
"""A place as the user sees it, and the cells there or what is wrong with them."""
Row = tuple[str, dict[str, Any] | ValueError]
"""The same, with each cell under its header."""

_NOT_IN_NAMES = re.compile(r"[\W_]+")
# One apostrophe in front keeps a spreadsheet from running a cell. Text that already looks
# guarded gets another, so that guarding can always be undone.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def guard_formula(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def _unguarded(cell: Any) -> Any:
    return cell[1:] if type(cell) is str and cell[:1] == "'" and _FORMULA.match(cell) else cell


def plain_name(header: str) -> str:
    return _NOT_IN_NAMES.sub("", header.casefold())


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


@dataclass(frozen=True)
class Column:
    read: Callable[[Any], Any]
    """Turns a cell that is not blank into the field's value, or raises ValueError."""
    synonyms: str = ""
    """Separated by spaces, the likeliest first."""
    required: bool = False


@dataclass(frozen=True)
class Columns:
    by_field: Mapping[str, Column]

    @cached_property
    def _meanings(self) -> dict[str, tuple[int, str]]:
        return {
            plain_name(name): (rank, field)
            for field, column in self.by_field.items()
            for rank, name in enumerate([field, *column.synonyms.split()])
        }

    def match(self, headers: Iterable[str]) -> dict[str, str]:
        """The header to read for each field. Of two that mean the same, the likelier wins."""
        known = [(self._meanings.get(plain_name(header)), header) for header in headers]
        ranked = sorted((meaning, header) for meaning, header in known if meaning)
        return {field: header for (_, field), header in reversed(ranked)}

    def find_header(self, lines: Sequence[Line]) -> tuple[int, int]:
        """How many fields the best header among these lines names, and its index; or zeros."""
        best, widest = (0, 0), 0
        for index, (_, cells) in enumerate(lines):
            names = [] if isinstance(cells, ValueError) else filled(cells)
            fields = self.match(names)
            # A data row that happens to hold the word "question" is no header.
            if (
                "input" in fields
                and len(fields) > best[0]
                and (fields.keys() - {"input"} or len(names) > widest)
            ):
                best = (len(fields), index)
                if len(names) > 1:
                    break
            widest = max(widest, len(names))
        return best

    def missing(self, field: str, found: Sequence[str], filename: str) -> Refusal:
        if not found:
            return invalid(f"{filename} is empty.")
        others = ", ".join(self.by_field[field].synonyms.split()[:3])
        return invalid(
            f"{filename} has no {field} column. The columns found are {listed(found)}. "
            f"Name the right one '{field}' (or {others}) in the header."
        )


def filled(cells: Sequence[Any]) -> list[str]:
    return [str(cell) for cell in cells if not is_blank(cell)]


def widest_line(lines: Sequence[Line]) -> list[str]:
    """What was probably meant as the header."""
    rows = (filled(cells) for _, cells in lines[:10] if not isinstance(cells, ValueError))
    return max(rows, key=len, default=[])


def rows_under_header(
    lines: Iterator[Line], skip: int, columns: Columns, notes: list[str]
) -> Iterator[Row]:
    """The rows below the header, which comes after `skip` lines of title."""
    titles = [next(lines)[1] for _ in range(skip)]
    place, header = next(lines)
    assert not isinstance(header, ValueError)
    if len(header) > MAX_COLUMNS:
        yield place, ValueError(TOO_WIDE)
        return
    if any(isinstance(title, ValueError) or filled(title) for title in titles):
        notes.append(f"the header is in {place}; what is above it was not read.")
    names = [str(name).strip() or f"column {n} (no header)" for n, name in enumerate(header, 1)]
    if repeated := _repeated(names, columns):
        yield place, ValueError(f"the column {shown(repeated)} occurs twice")
    for place, cells in lines:
        if isinstance(cells, ValueError):
            yield place, cells
        elif len(cells) > len(names) and filled(cells[len(names) :]):
            yield place, ValueError(_too_wide(len(cells), len(names)))
        elif not _is_header_again(cells, header):
            yield place, dict(zip(names, map(_unguarded, cells), strict=False))


def _is_header_again(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    """Files that were joined repeat their header, each with its byte-order mark."""
    return bool(cells) and str(cells[0]).lstrip("\ufeff") == header[0] and cells[1:] == header[1:]


def _repeated(names: list[str], columns: Columns) -> str | None:
    plain = [plain_name(name) for name in names]
    return next((n for n in columns.match(names).values() if plain.count(plain_name(n)) > 1), None)


def _too_wide(cells: int, columns: int) -> str:
    return (
        f"has {cells} cells, but the header has {columns}; "
        "put text that holds the separator in double quotes"
    )
