"""What the improver is given, and how much of it goes into one request."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.changes.catalogue import Catalogue
from rules.errors import invalid
from rules.evidence import Evidence, TextProposal
from rules.spec import Spec

MAX_FINDINGS = 6
"""The most that one run acts on. More changes are hard to review and to test at once."""

_SMALLEST_CONTEXT = 2048
_LARGE_CONTEXT = 32_000


@dataclass(frozen=True, slots=True)
class Brief:
    instructions: str
    evidence: Sequence[Evidence]
    """Labelled, the most telling first."""
    context_tokens: int
    statistics: str = ""
    """Training pass rates by tag and criterion, and fix and break counts."""
    dismissed: Sequence[TextProposal] = ()
    guidance: str = ""
    """The dataset's instructions for the improver, or a person's note."""
    agent: tuple[Spec, Catalogue] | None = None
    """Whose instructions these are. Without it, only the text is changed."""
    trials: int = 0
    """How often changes may be tried on training questions before they are proposed."""


@dataclass(frozen=True, slots=True)
class Room:
    """Shares of a model's context. Text is measured in bytes, so any language fits."""

    tokens: int

    def __post_init__(self) -> None:
        if self.tokens < _SMALLEST_CONTEXT:
            raise invalid(
                f"The improver needs a model with a context of {_SMALLEST_CONTEXT:,} tokens."
            )

    @property
    def large(self) -> bool:
        """A small context marks a small model, which is distracted by whatever it does not need."""
        return self.tokens >= _LARGE_CONTEXT

    @property
    def group(self) -> int:
        """Bad answers read at once."""
        return min(max(self.tokens // 16_000, 1), 8)

    @property
    def run(self) -> int:
        return min(self.tokens * 3 // 8, 6000)

    @property
    def instructions(self) -> int:
        return min(self.tokens // 4, 24_000)

    @property
    def lines(self) -> int:
        """Lines of the instructions to choose from."""
        return 500 if self.large else 3

    @property
    def note(self) -> int:
        """For each of guidance, statistics and dismissed changes."""
        return min(self.tokens // 16, 8000)

    @property
    def long_reply(self) -> int:
        """In tokens. A model may reason before it answers, within the same limit."""
        return min(self.tokens // 8, 6000)

    @property
    def short_reply(self) -> int:
        return min(self.long_reply, 3000)
