"""How much memory a workbook asks for. Its reader ends the process if it gets none."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from xml.parsers import expat

_ADDRESS = re.compile(r"([A-Za-z]*)(\d*)")
_MATTERS = re.compile(rb"sheetData|uniqueCount|[<:]sst[\s>]")
_OTHER_FORMATS = ("content.xml", "workbook.bin")
_CONTENTS = ("v", "is", "f")


@dataclass(slots=True)
class _Extent:
    """Follows the cells of one part. A cell or row without an address comes after the last."""

    row: int = 0
    column: int = 0
    cell_row: int = 0
    height: int = 0
    width: int = 0
    texts: int = 0
    lengths: list[int] = field(default_factory=list)
    """Of each shared text."""
    uses: Counter[str] = field(default_factory=Counter)
    """How many cells name each shared text, by its number."""
    named: str | None = None
    """The number in the cell being read, if that cell names one."""

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            self.leave_cell()
            self.named = "" if attributes.get("t") == "s" else None
            column, row = _place(attributes.get("r", ""))
            self.column, self.cell_row = column or self.column + 1, row or self.row
        elif name in _CONTENTS:
            self.height, self.width = max(self.height, self.cell_row), max(self.width, self.column)
        elif name == "row":
            self.row, self.column = _place(attributes.get("r", ""))[1] or self.row + 1, 0
        elif name == "si":
            self.lengths.append(0)
        elif name == "sst":
            self.texts += max(int(attributes.get("uniqueCount") or 0), 0)

    def read(self, text: str) -> None:
        if self.named is not None:
            self.named = (self.named + text.strip())[:20]
        elif self.lengths:
            self.lengths[-1] += len(text)

    def leave_cell(self) -> None:
        if self.named is not None:
            self.uses[self.named] += 1


def size_of(archive: zipfile.ZipFile) -> tuple[int, int]:
    """The cells, and the characters that they copy from shared texts.

    Each sheet is allocated as a full rectangle, and the shared texts by their declared count.
    Raises ValueError for anything but a well-formed xlsx file, whose size cannot be known.
    """
    if any(name.lower().endswith(_OTHER_FORMATS) for name in archive.namelist()):
        raise ValueError("not xlsx")
    parts = map(archive.read, archive.infolist())
    extents = [_extent(part) for part in parts if _MATTERS.search(part)]
    lengths = max((each.lengths for each in extents), key=sum, default=[])
    longest = max(lengths, default=0)
    copied = (
        count * (lengths[int(n)] if n.isdecimal() and int(n) < len(lengths) else longest)
        for each in extents
        for n, count in each.uses.items()
    )
    return sum(max(each.height, 1) * each.width + each.texts for each in extents), sum(copied)


def _extent(part: bytes) -> _Extent:
    extent, parser = _Extent(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = extent.enter, extent.read
    try:
        parser.Parse(part, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    extent.leave_cell()
    return extent


def _place(address: str) -> tuple[int, int]:
    """The column and the row, from 1, or 0 for one that is not given."""
    found = _ADDRESS.fullmatch(address) if len(address) <= 20 else None
    if found is None:
        raise ValueError("not a cell's address")
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column, int(found[2] or 0)
