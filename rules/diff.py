"""A line diff with the changed words marked and unchanged stretches folded."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from rules.alignment import Gap, Match, align, gaps, lines, pieces


class DiffKind(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"
    FOLDED = "folded"


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    changed: bool


@dataclass(frozen=True, slots=True)
class DiffLine:
    """One line without its ending, numbered from 1. A fold has the numbers of its first line."""

    kind: DiffKind
    old_number: int | None
    new_number: int | None
    segments: tuple[Segment, ...] = ()
    folded: int = 0

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)


def line_diff(old: str, new: str, context: int = 3) -> list[DiffLine]:
    """The change from `old` to `new`, with `context` lines around each part. Empty if equal."""
    if old == new:
        return []
    before, after = _ended_lines(old, new), _ended_lines(new, old)
    diff: list[DiffLine] = []
    i = j = 0
    for gap in gaps(align(before, after), Gap(0, len(before), 0, len(after))):
        diff += _unchanged(before, Match(i, j, gap.old - i), context if diff else 0, context)
        diff += _changed(before, after, gap)
        i, j = gap.old_end, gap.new_end
    return [*diff, *_unchanged(before, Match(i, j, len(before) - i), context, 0)]


def _ended_lines(text: str, other: str) -> list[str]:
    """Lines, the last one with an ending too, so that adding a line after it does not change it.

    Where both texts lack the last ending nothing is lost; where one has it, it shows as a line.
    """
    if not text or (text.endswith("\n") and (other.endswith("\n") or not other)):
        return lines(text)
    return lines(text + ("\r\n" if "\r\n" in text or "\r\n" in other else "\n"))


def _unchanged(old: list[str], match: Match, head: int, tail: int) -> Iterator[DiffLine]:
    def same(offset: int) -> DiffLine:
        segments = _segments([(old[match.old + offset], False)])
        return DiffLine(DiffKind.SAME, match.old + offset + 1, match.new + offset + 1, segments)

    hidden = match.size - head - tail
    if hidden <= 0:
        yield from map(same, range(match.size))
        return
    yield from map(same, range(head))
    yield DiffLine(DiffKind.FOLDED, match.old + head + 1, match.new + head + 1, folded=hidden)
    yield from map(same, range(head + hidden, match.size))


def _changed(old: list[str], new: list[str], gap: Gap) -> Iterator[DiffLine]:
    removed = pieces("".join(old[gap.old : gap.old_end]))
    added = pieces("".join(new[gap.new : gap.new_end]))
    matches = [
        match
        for match in align(removed, added)
        # A lone space that both have would cut a reworded phrase into single words.
        if match.size > 1 or removed[match.old] != " "
    ]
    kept_old = {match.old + offset for match in matches for offset in range(match.size)}
    kept_new = {match.new + offset for match in matches for offset in range(match.size)}
    for number, segments in enumerate(_marked_lines(removed, kept_old), gap.old + 1):
        yield DiffLine(DiffKind.REMOVED, number, None, segments)
    for number, segments in enumerate(_marked_lines(added, kept_new), gap.new + 1):
        yield DiffLine(DiffKind.ADDED, None, number, segments)


def _marked_lines(parts: list[str], kept: set[int]) -> Iterator[tuple[Segment, ...]]:
    line: list[tuple[str, bool]] = []
    for index, part in enumerate(parts):
        line.append((part, index not in kept))
        if part.endswith("\n"):
            yield _segments(line)
            line = []


def _segments(line: list[tuple[str, bool]]) -> tuple[Segment, ...]:
    """Join neighbours that are marked alike, and drop the line's ending."""
    joined = (
        ("".join(text for text, _ in group).removesuffix("\n").removesuffix("\r"), changed)
        for changed, group in groupby(line, key=lambda part: part[1])
    )
    return tuple(Segment(text, changed) for text, changed in joined if text)
