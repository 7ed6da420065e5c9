"""A change to one passage of the instructions."""

from typing import Literal, Self

from rules.anchoring import Anchor, fit_wording
from rules.anchoring.anchor import line_break
from rules.changes.kinds.base import BaseChange, Kind, changes_nothing
from rules.proposals import gist
from rules.spec import Spec
from rules.values import digest, storable


class TextChange(BaseChange):
    type: Literal["text"]
    passage: str
    replacement: str
    anchor: Anchor
    """Where the passage stands in the draft or, once applied, the text that replaced it."""
    whole_lines: bool = False
    """Whether the passage had its lines to itself."""
    own: str | None = None
    kept: str | None = None
    """A person's wording from before any decision, such as the one that a session tested."""

    @classmethod
    def at(cls, anchor: Anchor, replacement: str) -> Self:
        alone = anchor.before[-1:] in ("", "\n") and anchor.after[:1] in ("\r", "\n")
        return cls(
            type="text",
            passage=anchor.text,
            replacement=replacement,
            anchor=anchor,
            whole_lines=alone and bool(anchor.text),
        )

    @property
    def wording(self) -> str:
        return self.replacement if self.own is None else self.own

    @property
    def title(self) -> str:
        return "Change the instructions" if self.passage else "Add to the instructions"

    @property
    def texts(self) -> tuple[str, str]:
        return self.passage, self.wording

    @property
    def kind(self) -> Kind:
        return Kind.INSTRUCTIONS

    @property
    def gist(self) -> str:
        return digest(*map(gist, self.texts))

    @property
    def is_editable(self) -> bool:
        return True

    def reworded(self, spec: Spec, wording: str) -> Self:
        own = fit_wording(spec.instructions, self.anchor, storable(wording))
        if own == self.passage:
            raise changes_nothing()
        return self.but(own=own)

    def fitted(self, instructions: str) -> str:
        """What accepting writes."""
        return fit_wording(instructions, self.anchor, self.wording)

    def restored(self, instructions: str) -> str:
        """What undoing writes. If a person removed a deleted line's empty place, that returns."""
        at = self.anchor.start
        opens_a_line = instructions[at - 1 : at] in "\n" and instructions[at : at + 1] not in "\r\n"
        glued = self.whole_lines and not self.anchor.text and opens_a_line
        if glued and not self.passage.endswith("\n"):
            return self.passage + line_break(instructions, at)
        return self.passage
