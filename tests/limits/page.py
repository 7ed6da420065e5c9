"""The limits as docs/limits.md states them. The trials take their sizes from there."""

import re
from pathlib import Path

_ROW = re.compile(r"^\| (.+?) \| (\d[\d,]*)( [KM]iB)?[^|]*\|", re.MULTILINE)
_UNITS = {"": 1, " KiB": 2**10, " MiB": 2**20}
_PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()

STATED = {
    what: int(number.replace(",", "")) * _UNITS[unit] for what, number, unit in _ROW.findall(_PAGE)
}


def stated(opening):
    """The limit of the row that is called so, or else of the only one that begins so."""
    (what,) = [opening] if opening in STATED else [w for w in STATED if w.startswith(opening)]
    return STATED[what]
