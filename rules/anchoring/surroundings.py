"""Recognises a passage that was moved or restored by the text around it."""

from collections.abc import Iterator

from rules.anchoring.anchor import SURROUNDINGS, Anchor

# Lines before and after the passage's own, from the most telling to the least.
_REACHES = ((2, 2), (1, 1), (2, 0), (1, 0), (0, 2), (0, 1), (0, 0))


def with_clues(anchor: Anchor, text: str) -> Anchor:
    """Note which surroundings told a lost anchor from its twins in the last text that it fitted."""
    padded = f"\n{text}\n"
    extents = dict.fromkeys(_extent(anchor, *reach) for reach in _REACHES)
    clues = tuple(extent for extent in extents if _only_place(anchor, extent, padded) is not None)
    lost = anchor.lost and anchor.lost.model_copy(update={"clues": clues})
    return anchor.model_copy(update={"lost": lost})


def search(anchor: Anchor, text: str) -> Iterator[int]:
    """Where a lost anchor may start now, the likeliest first."""
    if anchor.text not in text:
        return
    if text.startswith(
        anchor.before + anchor.text + anchor.after, anchor.start - len(anchor.before)
    ):
        yield anchor.start
    padded = f"\n{text}\n"
    before, after = _padded(anchor)
    for extent in (anchor.lost and anchor.lost.clues) or [(len(before), len(after))]:
        if (start := _only_place(anchor, extent, padded)) is not None:
            yield start


def likeness(one: Anchor, other: Anchor) -> tuple[int, int]:
    """How much of their surroundings two anchors share. What comes before counts first."""
    return _agreeing(one.before[::-1], other.before[::-1]), _agreeing(one.after, other.after)


def _agreeing(one: str, other: str) -> int:
    differing = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _padded(anchor: Anchor) -> tuple[str, str]:
    """The surroundings, with the draft's edges as line breaks, so its outer lines are like any."""
    return f"\n{anchor.before}"[-SURROUNDINGS:], f"{anchor.after}\n"[:SURROUNDINGS]


def _extent(anchor: Anchor, lines_before: int, lines_after: int) -> tuple[int, int]:
    before, after = _padded(anchor)
    own_ending = anchor.text.endswith("\n")
    return _through_breaks(before[::-1], lines_before + 1), _through_breaks(
        after, lines_after + (not own_ending)
    )


def _through_breaks(text: str, breaks: int) -> int:
    """The length of the text up to and with so many line breaks, or all of it."""
    parts = text.split("\n", breaks)
    return len(text) - len(parts[-1]) if len(parts) > breaks else len(text)


def _only_place(anchor: Anchor, extent: tuple[int, int], padded: str) -> int | None:
    before, after = _padded(anchor)
    needle = before[len(before) - extent[0] :] + anchor.text + after[: extent[1]]
    found = padded.find(needle)
    if found < 0 or padded.find(needle, found + 1) >= 0:
        return None
    start = found + extent[0] - 1
    return start if start + len(anchor.text) <= len(padded) - 2 else None
