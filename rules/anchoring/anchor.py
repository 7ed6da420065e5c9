"""What is stored about the place of a suggestion."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self, TypeVar

from rules.evidence import RefusalReason
from rules.values import Value

K = TypeVar("K")

SURROUNDINGS = 200


class Unusable(Exception):
    """A proposal that cannot be stored. The message is safe to show and to log."""

    def __init__(self, reason: RefusalReason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message


class Covered(Value):
    """A place in text that another suggestion replaced. It returns when that text does."""

    by: str
    replaced: str
    """The fingerprint of the replaced text."""
    offset: int


Place = int | Covered | None
"""An index into the draft, or `None` for a place that a person removed."""


class Lost(Value):
    """What is left to go on while an anchor does not fit."""

    first: Place
    last: Place
    """The places of the first and last character; for an empty anchor, its position twice."""
    clues: tuple[tuple[int, int], ...] = ()
    """Lengths of `before` and `after` that, with the text, stood only once in the draft."""


class Append(StrEnum):
    """Where added text carries its line break, so that the draft goes on ending as it did."""

    BREAK_FIRST = "break_first"
    BREAK_LAST = "break_last"


class Anchor(Value):
    """A passage and its place. While it is lost, position and surroundings are the last known."""

    start: int
    text: str
    before: str = ""
    after: str = ""
    rank: int = 0
    """Orders empty anchors that share a position."""
    append: Append | None = None
    joint: str = ""
    """A line break owed before an append, because a person removed the draft's last one."""
    lost: Lost | None = None

    @property
    def fits(self) -> bool:
        return self.lost is None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def reading_order(self) -> tuple[int, int, int]:
        return self.start, self.end, self.rank

    @property
    def places(self) -> tuple[Place, Place]:
        if self.lost:
            return self.lost.first, self.lost.last
        return self.start, max(self.start, self.end - 1)

    def at(self, draft: str, start: int) -> Self:
        """This anchor, fitting `draft` at `start`."""
        end = start + len(self.text)
        before, after = draft[max(0, start - SURROUNDINGS) : start], draft[end : end + SURROUNDINGS]
        return self.model_copy(
            update={"start": start, "before": before, "after": after, "lost": None}
        )

    def between(self, draft: str, first: Place, last: Place) -> Self:
        """This anchor with its ends moved. It fits if exactly its text stands between them."""
        if (
            isinstance(first, int)
            and last == first + max(0, len(self.text) - 1)
            and draft.startswith(self.text, first)
        ):
            return self.at(draft, first)
        clues = self.lost.clues if self.lost else ()
        return self.model_copy(update={"lost": Lost(first=first, last=last, clues=clues)})


def ranked(anchors: dict[K, Anchor], keys: Sequence[K]) -> dict[K, Anchor]:
    """Rank these anchors in this order. Ranks are negative, so later appends come after them."""
    ranks = enumerate(keys, -len(keys))
    return anchors | {key: anchors[key].model_copy(update={"rank": rank}) for rank, key in ranks}


def line_break(draft: str, position: int) -> str:
    """The line ending that the draft uses around `position`."""
    index = draft.find("\n", position)
    index = index if index >= 0 else draft.rfind("\n")
    return "\r\n" if index > 0 and draft[index - 1] == "\r" else "\n"
