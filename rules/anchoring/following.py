"""Carries anchors across an edit that a person made by hand."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from rules.alignment import Gap, Match, align, gaps, lines, pieces
from rules.anchoring.anchor import Anchor, Append, K, Place, line_break, ranked
from rules.anchoring.surroundings import likeness, search, with_clues


class _Edit:
    """Where the characters of the old text are in the new one: by lines, then by words."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self._lines = _in_characters(lines(old), lines(new))
        self._gaps = list(gaps(self._lines, Gap(0, len(old), 0, len(new))))
        self._words: dict[Gap, list[Match]] = {}

    def move(self, place: Place) -> Place:
        return self.character(place) if isinstance(place, int) else place

    def character(self, index: int) -> int | None:
        if index < 0 or index >= len(self.old):
            return -1 if index < 0 else len(self.new)
        if (kept := _through(self._lines, index)) is not None:
            return kept
        gap = self._gap_at(index)
        if gap not in self._words:
            old, new = self.old[gap.old : gap.old_end], self.new[gap.new : gap.new_end]
            self._words[gap] = _in_characters(pieces(old), pieces(new)) if new else []
        kept = _through(self._words[gap], index - gap.old)
        return None if kept is None else gap.new + kept

    def position(self, index: int) -> int | None:
        """A position between characters keeps to its left neighbour, or to the end of its line."""
        left, right = self.character(index - 1), self.character(index)
        if left is None:
            return self._among_lines(index) if right is None else right
        if right is None or self.old[index : index + 1] not in "\r\n":
            return left + 1
        was_empty, is_empty = (
            self.old[index - 1 : index] in "\n",
            self.new[right - 1 : right] in "\n",
        )
        return left + 1 if was_empty and not is_empty else right

    def _among_lines(self, index: int) -> int | None:
        """Between two lines that are both gone, it keeps its number among those in their place."""
        gap = self._gap_at(index)
        if self.old[index - 1] != "\n":
            return None
        above = lines(self.new[gap.new : gap.new_end])[: self.old.count("\n", gap.old, index)]
        return gap.new + sum(len(line) for line in above if line.endswith("\n"))

    def _gap_at(self, index: int) -> Gap:
        return self._gaps[bisect_right(self._gaps, index, key=lambda gap: gap.old) - 1]

    def wrote(self, start: int, end: int) -> bool:
        """Whether the edit wrote any of this stretch of the new text."""
        index = bisect_right(self._lines, start, key=lambda match: match.new) - 1
        return index < 0 or end > self._lines[index].new + self._lines[index].size


def _in_characters(old: list[str], new: list[str]) -> list[Match]:
    old_at, new_at = [0, *accumulate(map(len, old))], [0, *accumulate(map(len, new))]
    return [
        Match(old_at[i], new_at[j], old_at[i + size] - old_at[i]) for i, j, size in align(old, new)
    ]


def _through(matches: list[Match], index: int) -> int | None:
    found = bisect_right(matches, index, key=lambda match: match.old) - 1
    if found < 0 or index >= matches[found].old + matches[found].size:
        return None
    return index - matches[found].old + matches[found].new


def follow(old_text: str, new_text: str, anchors: Mapping[K, Anchor]) -> dict[K, Anchor]:
    """The anchors after a hand edit. One whose text was edited or removed does not fit.

    It fits again where its text is written anew among its surroundings, but never on a twin that
    was there all along.
    """
    if old_text == new_text or not anchors:
        return dict(anchors)
    edit = _Edit(old_text, new_text)
    moved = {key: _follow(edit, anchor) for key, anchor in anchors.items()}
    moved |= _recovered(edit, anchors, moved)
    empty = [key for key, anchor in moved.items() if anchor.fits and not anchor.text]
    return ranked(moved, sorted(empty, key=lambda key: anchors[key].reading_order))


def _follow(edit: _Edit, anchor: Anchor) -> Anchor:
    first, last = anchor.places
    if anchor.text or not isinstance(first, int):
        moved = anchor.between(edit.new, edit.move(first), edit.move(last))
    else:
        position = edit.position(first)
        if anchor.append and (position is None or first >= len(edit.old.rstrip("\r\n"))):
            return _at_the_end(edit.new, anchor)
        moved = anchor.between(edit.new, position, position)
    return with_clues(moved, edit.old) if anchor.fits and not moved.fits else moved


def _recovered(edit: _Edit, old: Mapping[K, Anchor], moved: dict[K, Anchor]) -> dict[K, Anchor]:
    """The lost anchors that are found again. Of twins, the one that the place is most like wins."""
    found = {key: _found(edit, anchor) for key, anchor in moved.items() if not anchor.fits}
    claims = {key: anchor for key, anchor in (moved | found).items() if anchor.fits}
    scores = {key: likeness(old[key], anchor) for key, anchor in claims.items()}
    best = {
        (claims[k].start, claims[k].end): scores[k] for k in sorted(claims, key=scores.__getitem__)
    }
    return {k: a for k, a in found.items() if a.fits and scores[k] == best[a.start, a.end]}


def _found(edit: _Edit, anchor: Anchor) -> Anchor:
    start = next((at for at in search(anchor, edit.new) if _is_new(edit, at, anchor)), None)
    return anchor if start is None else anchor.at(edit.new, start)


def _is_new(edit: _Edit, start: int, anchor: Anchor) -> bool:
    margin = 0 if anchor.text else 1
    return edit.wrote(start - margin, start + len(anchor.text) + margin)


def _at_the_end(text: str, anchor: Anchor) -> Anchor:
    if anchor.append is Append.BREAK_FIRST:
        return anchor.at(text, len(text.rstrip("\r\n")))
    joint = "" if text[-1:] in ("", "\n") else line_break(text, len(text))
    return anchor.model_copy(update={"joint": joint}).at(text, len(text))
