"""A text as numbered lines, of which a model sees those that matter and fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from llm import tokens
from llm.helpers.improver.brief import Room
from llm.helpers.improver.text import Index, fitted, pieces, quoted
from rules.changes.catalogue import KnownTool

_LINE = re.compile(r"(?P<marker>[ \t]*(?:(?:[-*•]|\d+[.)])[ \t]+)?)(?P<words>[^\r\n]*)(?:\r?\n)?")
_BULLET = re.compile(r"[-*•] ")
_DEFINITION = re.compile(r"\W{0,4}(\w[\w -]{0,40}?)[^\w\s]{0,4}(?::| -) +\S")
_BACKGROUND = "Instructions:\n{}\n\n"
_NEARBY = 400
AROUND_SIZE = 4 * _NEARBY + len("Its surroundings: \n")
_NUMBERING = len("[500] \n")


@dataclass(frozen=True, slots=True, order=True)
class Line:
    """A line without its list marker, or some sentences of a long line."""

    start: int
    text: str
    whole: tuple[int, int]
    """What goes when it is deleted: also the marker and the line break, if nothing else is left."""
    tool: KnownTool | None = field(default=None, compare=False)
    """Set for a piece of a tool's description. Its text begins with `tool_label`."""

    @property
    def label(self) -> str | None:
        """What a line such as "hardware: broken screens" defines."""
        found = None if self.tool else _DEFINITION.match(self.text)
        return found[1] if found else None

    @property
    def size(self) -> int:
        return tokens.at_most(quoted(self.text)) + _NUMBERING


class Lines:
    def __init__(self, text: str, room: Room, tools: Sequence[KnownTool] = ()) -> None:
        self.text = text
        self._room = room
        self.all = [line for found in _LINE.finditer(text) for line in _split(text, found)]
        self.all += _tool_lines(tools, first=len(text))
        self._sizes = [line.size for line in self.all]

    @cached_property
    def _index(self) -> Index:
        return Index(line.text for line in self.all)

    @cached_property
    def shortlist_size(self) -> int:
        """The most bytes that a shortlist takes when `numbered`."""
        longest = sorted(self._sizes, reverse=True)[: self._room.lines]
        return min(sum(longest), self._room.instructions)

    @property
    def background_size(self) -> int:
        """The most bytes that `background` takes."""
        return self.shortlist_size + len(_BACKGROUND) if self._room.large else 0

    @property
    def bullet(self) -> str:
        """The marker with which a line added at the end continues a list."""
        found = _BULLET.match(self.text.rstrip().rpartition("\n")[2])
        return found[0] if found else ""

    def defining(self, label: str) -> list[Line]:
        wanted = label.strip().casefold()
        return [line for line in self.all if line.label and line.label.casefold() == wanted]

    def shortlist(self, about: str) -> list[Line]:
        """As many lines as there is room for, chosen by their words, in their own order."""
        chosen, left = [], self._room.instructions
        for place in self._index.ranked(about)[: self._room.lines]:
            if self._sizes[place] <= left:
                left -= self._sizes[place]
                chosen.append(self.all[place])
        return sorted(chosen)

    def around(self, line: Line) -> str:
        """The neighbours of a line that is rewritten, for a model that will not copy them."""
        if not self._room.large or line.tool:
            return ""
        start, end = max(line.start - _NEARBY, 0), line.start + len(line.text) + _NEARBY
        return f"Its surroundings: {fitted(self.text[start:end], 4 * _NEARBY)}\n"

    def background(self, about: str) -> str:
        """The shortlist for reading evidence. A small model would only copy from it."""
        if not (self._room.large and self.all):
            return ""
        return _BACKGROUND.format("\n".join(quoted(line.text) for line in self.shortlist(about)))


def tool_label(tool: KnownTool) -> str:
    return f"Tool {tool.name}: "


def _tool_lines(tools: Sequence[KnownTool], first: int) -> list[Line]:
    """They sort after the text's own lines, and `whole` is their place in the description."""
    spans = (
        (tool, span)
        for tool in tools
        for span in list(pieces(tool.description, 0, len(tool.description))) or [(0, 0)]
    )
    return [
        Line(place, tool_label(tool) + tool.description[start:end], (start, end), tool)
        for place, (tool, (start, end)) in enumerate(spans, first)
    ]


def numbered(lines: Sequence[Line]) -> str:
    return "".join(f"[{number}] {quoted(line.text)}\n" for number, line in enumerate(lines, 1))


def _split(text: str, found: re.Match[str]) -> list[Line]:
    spans = list(pieces(text, *found.span("words")))
    return [
        Line(start, text[start:end], found.span() if len(spans) == 1 else (start, end))
        for start, end in spans
    ]
