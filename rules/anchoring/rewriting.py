"""Writes suggestions into a draft and takes them out again, moving every anchor exactly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rules.anchoring.anchor import Anchor, Covered, K, Place, ranked
from rules.errors import ErrorCode, Refusal, conflict
from rules.values import digest


@dataclass
class _Rewrite:
    by: str
    target: Anchor
    replacement: str

    @cached_property
    def replaced(self) -> str:
        return digest(self.target.text)

    @cached_property
    def written(self) -> str:
        return digest(self.replacement)

    def move(self, place: Place, anchor: Anchor) -> Place:
        """Where one of the places of another anchor is afterwards."""
        if isinstance(place, Covered):
            returns = place.by == self.by and place.replaced == self.written
            return self.target.start + place.offset if returns else place
        if place is None or self._stands_before(place, anchor):
            return place
        if place >= self.target.end:
            return place + len(self.replacement) - len(self.target.text)
        return Covered(by=self.by, replaced=self.replaced, offset=place - self.target.start)

    def _stands_before(self, place: int, anchor: Anchor) -> bool:
        if anchor.text:
            return place < self.target.start
        return (place, place, anchor.rank) < self.target.reading_order


def rewrite(
    text: str, anchors: Mapping[K, Anchor], key: K, replacement: str
) -> tuple[str, dict[K, Anchor]]:
    """Replace the passage of `key`, whose anchor then covers the replacement.

    Undo is rewriting it with the original passage. An anchor that is overlapped fits again then.
    """
    target = anchors[key]
    written = _written(text, target, replacement)
    if written == target.text:
        return text, dict(anchors)
    new = "".join((text[: target.start], written, text[target.end :]))
    change = _Rewrite(str(key), target, written)
    moved = {
        other: anchor.between(new, *(change.move(place, anchor) for place in anchor.places))
        for other, anchor in anchors.items()
    }
    moved[key] = target.model_copy(update={"text": written}).at(new, target.start)
    if written:
        return new, moved
    meeting = [k for k, a in moved.items() if a.fits and a.start == a.end == target.start]
    return new, ranked(moved, sorted(meeting, key=lambda k: anchors[k].reading_order))


def _written(text: str, anchor: Anchor, replacement: str) -> str:
    """What goes in the anchor's place, if it fits."""
    if not (anchor.fits and text.startswith(anchor.text, anchor.start)):
        raise Refusal(ErrorCode.NO_LONGER_FITS, "The suggestion no longer fits the draft.")
    return replacement if replacement[:1] in ("", "\r", "\n") else anchor.joint + replacement


def collisions(anchors: Mapping[K, Anchor]) -> list[tuple[K, K]]:
    """Pairs of fitting anchors of which only one can be rewritten. Touching is no collision."""
    fitting = [(key, anchor) for key, anchor in anchors.items() if anchor.fits]
    pairs: list[tuple[K, K]] = []
    reaching: list[K] = []
    for key, anchor in sorted(fitting, key=lambda item: item[1].reading_order):
        reaching = [other for other in reaching if anchors[other].end > anchor.start]
        pairs += [(other, key) for other in reaching]
        reaching.append(key)
    return pairs


def apply_all(text: str, changes: Sequence[tuple[Anchor, str]]) -> str:
    """The text that accepting all the changes gives, in whatever order."""
    parts = []
    done = 0
    for anchor, replacement in sorted(changes, key=lambda change: change[0].reading_order):
        written = _written(text, anchor, replacement)
        if anchor.start < done:
            raise conflict("Two suggestions change the same passage. Accept or dismiss one first.")
        parts += [text[done : anchor.start], written]
        done = anchor.end
    return "".join([*parts, text[done:]])
