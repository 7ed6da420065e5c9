"""Rows of CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from rules.files.columns import (
    HEADER_WITHIN_ROWS,
    Columns,
    Line,
    Row,
    rows_under_header,
    widest_line,
)
from rules.files.text import MAX_BYTES, lines

csv.field_size_limit(MAX_BYTES)

# The first is for a file of one column, in which commas are text.
_DELIMITERS = "\x1f,;\t|"
_HEADER_WITHIN_CHARACTERS = 100_000
_JSON_TOKEN = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[][{}]|[\s,:\d.eE+-]+|true|false|null')
_BAD_QUOTES = 'a double quote is not closed, or text follows it; inside quotes, write " as ""'


def delimited_rows(text: str, filename: str, columns: Columns, notes: list[str]) -> Iterator[Row]:
    """Rows under the separator and the header that name the most known columns."""
    start = text[:_HEADER_WITHIN_CHARACTERS]
    heads = {d: list(islice(_lines(start, d, True), HEADER_WITHIN_ROWS)) for d in _DELIMITERS}
    headers = {d: columns.find_header(head) for d, head in heads.items()}
    delimiter = max(heads, key=lambda d: (headers[d][0], len(_cells(heads[d], headers[d][1]))))
    known, index = headers[delimiter]
    if not known:
        raise columns.missing("input", max(map(widest_line, heads.values()), key=len), filename)
    # A header typed as "a, b" says that spaces after a separator are not part of the cell.
    _, header = next(islice(_lines(start, delimiter, False), index, None), ("", []))
    padded = isinstance(header, ValueError) or _is_padded(list(header))
    return rows_under_header(_lines(text, delimiter, padded), index, columns, notes)


def _cells(head: list[Line], index: int) -> list[str]:
    cells = head[index][1] if head else []
    return [] if isinstance(cells, ValueError) else list(cells)


def _is_padded(header: list[str]) -> bool:
    return len(header) > 1 and all(name.startswith(" ") for name in header[1:] if name)


def _lines(text: str, delimiter: str, padded: bool) -> Iterator[Line]:
    text = "".join(_well_quoted(text, delimiter, padded))
    reader = csv.reader(lines(text), delimiter=delimiter, skipinitialspace=padded, strict=True)
    row = 0
    while True:
        line, row = reader.line_num + 1, row + 1
        place = f"line {line}" if line == row else f"line {line} (row {row})"
        try:
            yield place, next(reader)
        except csv.Error:
            yield place, ValueError(_BAD_QUOTES)
        except StopIteration:
            return


def _well_quoted(text: str, delimiter: str, padded: bool) -> Iterator[str]:
    """The text in pieces, with quotes put around the cells that need and lack them."""
    done = 0
    for start, end in _bare_cells(text, delimiter, padded):
        yield text[done:start] + '"' + text[start:end].replace('"', '""') + '"'
        done = end
    yield text[done:]


def _bare_cells(text: str, delimiter: str, padded: bool) -> Iterator[tuple[int, int]]:
    """Where unquoted JSON is, and text like `"Hi" she said`."""
    ends, pad = re.escape(delimiter) + r"\r\n", " *" if padded else ""
    cell = rf'{pad}"[^"]*(?:""[^"]*)*"|(?!{pad}["[{{])[^{ends}]*'
    regular = re.compile(rf"(?:(?:{cell})(?:[{ends}]|\Z)){{1,1000}}")
    bare = re.compile(rf'{pad}("[^"{ends}]*"[^{ends}]+|[\[{{][^{ends}]*)')
    position = scanned = 0
    while position < len(text):
        if found := regular.match(text, position):
            position = found.end()
            continue
        if not (found := bare.match(text, position)):
            return
        start, end = found.span(1)
        if text[start] != '"' and start >= scanned:
            scanned, closed = _scan_json(text, start)
            if closed and text[scanned : scanned + 1] in delimiter + "\r\n":
                end = scanned
        yield start, end
        position = end + 1


def _scan_json(text: str, position: int) -> tuple[int, bool]:
    """Where the text stops looking like JSON, and whether its brackets closed there."""
    depth = 0
    while token := _JSON_TOKEN.match(text, position):
        position = token.end()
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth == 0:
            return position, True
    return position, False
