"""The manual's pages, in pieces that know where they stand."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])
SHELLS = ("sh", "console", "bash")

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Piece:
    page: Path
    line: int
    text: str
    language: str = ""

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def blocks(*languages, pages=PAGES):
    return [
        Piece(page, _line_of(found), found[2], found[1])
        for page in pages
        for found in _FENCE.finditer(page.read_text())
        if found[1] in languages or not languages
    ]


def in_prose(pattern, pages=PAGES):
    """The first group of each match outside the code blocks."""
    return [
        Piece(page, _line_of(found), found[1])
        for page in pages
        for found in re.finditer(pattern, _prose_of(page), re.MULTILINE)
    ]


def spans():
    return in_prose(r"`([^`]+)`")


def report(problems):
    """Fails with a line for each pair of a piece and what is wrong with it."""
    lines = [f"{piece}: {problem}" for piece, problem in problems]
    if lines:
        raise AssertionError("\n".join(["The manual does not match the product:", *lines]))


def _prose_of(page):
    return _FENCE.sub(lambda found: "\n" * found[0].count("\n"), page.read_text())


def _line_of(found):
    return found.string.count("\n", 0, found.start()) + 1
