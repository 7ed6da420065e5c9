"""How much memory a workbook asks for. Its reader ends the process if it gets none."""

import re
import zipfile
from dataclasses import dataclass
from xml.parsers import expat

_ADDRESS = re.compile(r"([A-Za-z]*)(\d*)")
_MATTERS = re.compile(rb"sheetData|uniqueCount")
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

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            column, row = _place(attributes.get("r", ""))
            self.column, self.cell_row = column or self.column + 1, row or self.row
        elif name in _CONTENTS:
            self.height, self.width = max(self.height, self.cell_row), max(self.width, self.column)
        elif name == "row":
            self.row, self.column = _place(attributes.get("r", ""))[1] or self.row + 1, 0
        elif name == "sst":
            self.texts += int(attributes.get("uniqueCount") or 0)


def cells_spanned(archive: zipfile.ZipFile) -> int:
    """Each sheet is allocated as a full rectangle, and the shared texts by their declared count.

    Raises ValueError for anything but a well-formed xlsx file, whose size cannot be known.
    """
    if any(name.lower().endswith(_OTHER_FORMATS) for name in archive.namelist()):
        raise ValueError("not xlsx")
    parts = map(archive.read, archive.infolist())
    return sum(_cells(part) for part in parts if _MATTERS.search(part))


def _cells(part: bytes) -> int:
    extent, parser = _Extent(), expat.ParserCreate()
    parser.StartElementHandler = extent.enter
    try:
        parser.Parse(part, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    return max(extent.height, 1) * extent.width + extent.texts


def _place(address: str) -> tuple[int, int]:
    """The column and the row, from 1, or 0 for one that is not given."""
    found = _ADDRESS.fullmatch(address) if len(address) <= 20 else None
    if found is None:
        raise ValueError("not a cell's address")
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column, int(found[2] or 0)
