"""What every kind of change says about itself. Deciding, checking and showing ask nothing else."""

from abc import abstractmethod
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Self

from rules.changes.paths import Gone, Path
from rules.errors import ErrorCode, Refusal, invalid
from rules.proposals import gist
from rules.spec import Spec
from rules.values import Value, digest

NO_LONGER_FITS = "What it changes is no longer in the draft as it was."


class Kind(StrEnum):
    """The groups in which suggestions are listed."""

    INSTRUCTIONS = "instructions"
    TOOL = "tool"
    CONFIGURATION = "configuration"
    SKILL = "skill"


class BaseChange(Value):
    applied: bool = False
    widens: tuple[str, ...] = ()
    """All that it lets the agent reach, by name."""
    approvals: tuple[str, ...] = ()
    """Tools that ask a person once it is accepted. Undoing leaves that in place."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What it does, by name and never by id."""

    @property
    @abstractmethod
    def texts(self) -> tuple[str, str]:
        """What it replaces, and with what."""

    @property
    def kind(self) -> Kind:
        return Kind.CONFIGURATION

    @property
    def part(self) -> Path:
        """What of the spec it takes up. Two changes collide if one's lies within the other's."""
        return ()

    @property
    def gist(self) -> str:
        """Equal for two proposals of the same thing."""
        return digest(type(self).__name__, self.part, gist(self.texts[1]))

    @property
    def is_prose(self) -> bool:
        """Whether it brings free text, which could hold a credential or a person's details."""
        return False

    @property
    def is_idea(self) -> bool:
        """Whether too little supports it, so that checks leave it out."""
        return False

    @property
    def is_editable(self) -> bool:
        """If so, it has the fields `own` and `kept`, and says how it is `reworded`."""
        return False

    @property
    def is_reworded(self) -> bool:
        return getattr(self, "own", None) is not None

    def reworded(self, spec: Spec, wording: str) -> Self:
        """With a person's wording for its passage, value or body."""
        raise invalid(
            "Only a text or a single value can be edited. Accept this one, or dismiss it."
        )

    def keeping_own(self) -> Self:
        """With its present wording as the one that an undo returns to."""
        return self.but(kept=getattr(self, "own", None))

    def as_undecided(self) -> Self:
        return self.but(own=getattr(self, "kept", None)) if self.is_reworded else self

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class PartChange(BaseChange):
    """A change to anything but the instructions, whose changes move each other's places."""

    @abstractmethod
    def write(self, data: dict[str, Any]) -> dict[str, Any]:
        """A stored spec with this change or, if it is applied, without. Raises `Gone`."""

    def prepared(self, spec: Spec, others: Iterable[BaseChange]) -> Self:
        """With what it must remember of the draft to be undone later."""
        return self

    def toggled(self, spec: Spec) -> Spec:
        try:
            data = self.write(spec.stored())
            if not self.applied:
                data["approvals"] = list(dict.fromkeys((*spec.approvals, *self.approvals)))
            return Spec.parse(data)
        except (Gone, Refusal):
            raise Refusal(ErrorCode.NO_LONGER_FITS, NO_LONGER_FITS) from None


def changes_nothing() -> Refusal:
    return invalid("This wording changes nothing. Dismiss the suggestion instead.", "text")
