"""Which lines or words two texts share. The work is bounded by a multiple of their length.

`difflib` is quadratic on repeated lines, and cannot tell which of several equal ones was edited.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rules.words import TOKEN

_STEPS_PER_ITEM = 8
_STEPS_AT_LEAST = 1000
_LINE = re.compile(r"[^\n]*+\n|[^\n]++")
_PIECE = re.compile(rf"{TOKEN.pattern}|\r?\n|[ \t]++|\s")


class Match(NamedTuple):
    """A stretch that is the same on both sides."""

    old: int
    new: int
    size: int


class Gap(NamedTuple):
    """The stretches of both sides that lie between two matches."""

    old: int
    old_end: int
    new: int
    new_end: int


def lines(text: str) -> list[str]:
    """The lines of a text, with their endings."""
    return _LINE.findall(text)


def pieces(text: str) -> list[str]:
    """The words, signs and spaces of a text. Joined, they are the text."""
    return _PIECE.findall(text)


def align(old: list[str], new: list[str]) -> list[Match]:
    """Matches in order. What is too tangled to settle quickly counts as changed.

    Items that occur once on each side are paired first, so a repeated line stays with its heading.
    """
    whole = Gap(0, len(old), 0, len(new))
    budget = _STEPS_AT_LEAST + _STEPS_PER_ITEM * (len(old) + len(new))
    matches = _landmarks(old, new, whole)
    pending = list(gaps(matches, whole))
    while pending:
        edges, gap = _trim(old, new, pending.pop())
        matches += edges
        if budget > 0 and gap.old < gap.old_end and gap.new < gap.new_end:
            budget -= (gap.old_end - gap.old + gap.new_end - gap.new) // 2
            if found := _landmarks(old, new, gap):
                pending += gaps(found, gap)
            else:
                found, budget = _fewest_edits(old, new, gap, budget)
            matches += found
    return _joined(sorted(matches))


def gaps(matches: list[Match], whole: Gap) -> Iterator[Gap]:
    """What the matches leave of `whole`."""
    old, new = whole.old, whole.new
    for match in [*matches, Match(whole.old_end, whole.new_end, 0)]:
        if old < match.old or new < match.new:
            yield Gap(old, match.old, new, match.new)
        old, new = match.old + match.size, match.new + match.size


def _joined(matches: list[Match]) -> list[Match]:
    joined: list[Match] = []
    for match in matches:
        last = joined[-1] if joined else None
        if last and (last.old + last.size, last.new + last.size) == (match.old, match.new):
            joined[-1] = Match(last.old, last.new, last.size + match.size)
        elif match.size:
            joined.append(match)
    return joined


def _trim(old: list[str], new: list[str], gap: Gap) -> tuple[list[Match], Gap]:
    """Split off what the two sides of a gap begin and end with."""
    room = min(gap.old_end - gap.old, gap.new_end - gap.new)
    head = _shared(old, new, gap.old, gap.new, room)
    tail = 0
    while head + tail < room and old[gap.old_end - tail - 1] == new[gap.new_end - tail - 1]:
        tail += 1
    rest = Gap(gap.old + head, gap.old_end - tail, gap.new + head, gap.new_end - tail)
    return [Match(gap.old, gap.new, head), Match(rest.old_end, rest.new_end, tail)], rest


def _shared(old: list[str], new: list[str], i: int, j: int, room: int) -> int:
    """How many items are equal from `i` and `j` on. Slices make long runs quick."""
    size, step = 0, 1
    while step := min(step, room - size):
        if old[i + size : i + size + step] == new[j + size : j + size + step]:
            size, step = size + step, step * 2
        else:
            room, step = size + step - 1, step // 2
    return size


def _landmarks(old: list[str], new: list[str], gap: Gap) -> list[Match]:
    """The longest chain of items that occur once on each side, in the same order."""
    left, right = old[gap.old : gap.old_end], new[gap.new : gap.new_end]
    in_left, in_right = Counter(left), Counter(right)
    places = {
        item: j
        for j, item in enumerate(right, gap.new)
        if in_right[item] == 1 == in_left.get(item) and item.strip()
    }
    pairs = [(i, places[item]) for i, item in enumerate(left, gap.old) if item in places]
    return [Match(i, j, 1) for i, j in _longest_rising(pairs)]


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    lowest_ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(lowest_ends, j)
        lowest_ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


# How far a series of edits gets: its last match, and the series before that.
_Path = tuple[int, int, int, "_Path | None"]


def _fewest_edits(old: list[str], new: list[str], gap: Gap, budget: int) -> tuple[list[Match], int]:
    """Ukkonen's edit distance, and the budget left.

    Replacing an item is one edit, so among equal lines it is the edited one that counts as changed.
    """
    if set(old[gap.old : gap.old_end]).isdisjoint(new[gap.new : gap.new_end]):
        return [], budget
    front: dict[int, _Path] = {gap.new - gap.old: (gap.old, gap.new, 0, None)}
    while budget > 0:
        starts, front = _one_edit_on(front, gap), {}
        for shift, (i, before) in starts.items():
            j = i + shift
            size = _shared(old, new, i, j, min(gap.old_end - i, gap.new_end - j))
            front[shift] = (i, j, size, before)
            budget -= 1 + size // 64
            if (i + size, j + size) == (gap.old_end, gap.new_end):
                return list(_matches_of(front[shift])), budget
    return [], budget


def _one_edit_on(front: dict[int, _Path], gap: Gap) -> dict[int, tuple[int, _Path]]:
    """For each shift between the sides, the furthest old index that one more edit reaches."""
    starts: dict[int, tuple[int, _Path]] = {}
    for shift, path in front.items():
        end = path[0] + path[2]
        for to, i in ((shift, end + 1), (shift - 1, end + 1), (shift + 1, end)):
            if i <= gap.old_end and i + to <= gap.new_end and i > starts.get(to, (-1,))[0]:
                starts[to] = (i, path)
    return starts


def _matches_of(path: _Path | None) -> Iterator[Match]:
    while path:
        yield Match(*path[:3])
        path = path[3]
