"""Rows of an xlsx workbook."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any

from rules.errors import invalid
from rules.files.columns import (
    HEADER_WITHIN_ROWS,
    Columns,
    Line,
    Row,
    rows_under_header,
    widest_line,
)
from rules.files.sheet_size import size_of
from rules.files.text import check_size, listed, shown

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_CELLS = 50_000_000
_EXACT_BELOW = 10**15
_DIGITS_LOST = (
    "a spreadsheet keeps only 15 digits of a number; format the column as text and enter it again"
)


def workbook_rows(data: bytes, filename: str, columns: Columns, notes: list[str]) -> Iterator[Row]:
    """The rows of the first visible sheet that has a header."""
    sheets = _sheets(data, filename)
    heads = [list(islice(_lines(sheet), HEADER_WITHIN_ROWS)) for sheet in sheets]
    for sheet, head in zip(sheets, heads, strict=True):
        known, index = columns.find_header(head)
        if known:
            if others := [other.name for other in sheets if other is not sheet]:
                notes.append(f"read the sheet {shown(sheet.name)}, and not {listed(others)}.")
            return rows_under_header(_lines(sheet), index, columns, notes)
    raise columns.missing("input", max(map(widest_line, heads), key=len, default=[]), filename)


def _sheets(data: bytes, filename: str) -> "list[CalamineSheet]":
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if not data.startswith(b"PK"):
            raise zipfile.BadZipFile
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), f"Unpacked, {filename}")
            _check_area(archive, filename)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        return [sheet for sheet in sheets if sheet.height]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise invalid(
            f"{filename} cannot be read as a workbook. Save it again as .xlsx, without a password."
        ) from None


def _check_area(archive: zipfile.ZipFile, filename: str) -> None:
    cells, characters = size_of(archive)
    check_size(characters, f"With each repeated text written out, {filename}")
    if cells > MAX_CELLS:
        raise invalid(
            f"The sheets of {filename} span more than {MAX_CELLS:,} cells. "
            "Delete stray cells far below or beside the table, or save it as CSV."
        )


def _lines(sheet: "CalamineSheet") -> Iterator[Line]:
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows, 1):
        yield f"row {number}", [cell if type(cell) is str else _text(cell) for cell in cells]


def _text(cell: Any) -> str | ValueError:
    """A cell as text, or the fault to report if its column is read."""
    from python_calamine import CellError

    if isinstance(cell, CellError):
        return ValueError(f"the cell holds the error {cell.value}")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        exact = abs(cell) < _EXACT_BELOW
        return format(Decimal(f"{cell:.15g}"), "f") if exact else ValueError(_DIGITS_LOST)
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
