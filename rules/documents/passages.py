"""Cuts a text into passages at its headings, then its paragraphs, lines, sentences and words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rules.documents.keywords import keywords
from rules.errors import invalid

MAX_PASSAGES = 200_000
_MARK = re.compile(r"^ {0,3}(?:(`{3,}|~{3,})|(#{1,6})[ \t])(.*)$", re.MULTILINE)
_BREAKS = tuple(map(re.compile, (r"\n[ \t]*\n", r"[.!?]\s|[。！？]", r"\n", r"\s")))
_VISIBLE = re.compile(r"\S")
_LONGEST_HEADING = 120


@dataclass(frozen=True, slots=True)
class Piece:
    heading: str
    """The headings above it, outermost first."""
    body: str

    @property
    def text(self) -> str:
        return f"{self.heading}\n{self.body}" if self.heading else self.body

    def words(self, document: str) -> list[str]:
        """The document's name counts too, without its ending."""
        return keywords(f"{document.rpartition('.')[0] or document} {self.text}")


def split(text: str, size: int, headings: bool = True) -> list[Piece]:
    """Passages of at most `size` characters. With `headings`, the text is Markdown."""
    sections = _sections(text) if headings else [("", text)]
    cut = (Piece(heading, body) for heading, each in sections for body in _bodies(each, size))
    if len(pieces := list(islice(cut, MAX_PASSAGES + 1))) > MAX_PASSAGES:
        raise invalid(f"A document makes at most {MAX_PASSAGES:,} passages. Split it.")
    return pieces


def _sections(text: str) -> Iterator[tuple[str, str]]:
    above: dict[int, str] = {}
    start = 0
    for mark in _headings(text):
        level, body = len(mark[2]), text[start : mark.start()]
        yield _section(above, body, ends=level <= max(above, default=0))
        above = {depth: title for depth, title in above.items() if depth < level}
        above[level] = mark[3].strip().rstrip("#").strip()[:_LONGEST_HEADING]
        # A heading too long to keep whole is text as well.
        start = mark.end() if len(mark[3]) <= _LONGEST_HEADING else mark.start(3)
    yield _section(above, text[start:], ends=True)


def _section(above: dict[int, str], body: str, ends: bool) -> tuple[str, str]:
    """A heading with nothing under it is the text of its section."""
    titles = [title for title in above.values() if title]
    if ends and titles and not body.strip():
        body = titles.pop()
    return " > ".join(titles), body


def _headings(text: str) -> Iterator[re.Match[str]]:
    fence = ""
    for mark in _MARK.finditer(text):
        if not mark[1]:
            if not fence:
                yield mark
        elif not fence:
            fence = "" if "`" in mark[3] else mark[1]
        elif mark[1].startswith(fence) and not mark[3].strip():
            fence = ""


def _bodies(text: str, size: int) -> Iterator[str]:
    text, start = text.rstrip(), 0
    while first := _VISIBLE.search(text, start):
        start = _end(text, first.start(), size)
        yield text[first.start() : start].rstrip()


def _end(text: str, start: int, size: int) -> int:
    """The last break of the widest kind that leaves neither side a scrap."""
    if len(text) - start <= size:
        return len(text)
    latest = min(start + size, len(text) - size // 4)
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, start + size // 4, latest)]:
            return ends[-1]
    return latest
