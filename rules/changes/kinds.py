"""The kinds of change. Each knows whether it is in the draft, and a person's own wording of it."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from rules.anchoring import Anchor
from rules.changes.paths import Path
from rules.spec import NamedText
from rules.values import Value

ANSWERS_FOR_A_SKILL = 3
NOUNS = {"knowledge": "knowledge base", "context_files": "context file"}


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
    def is_reworded(self) -> bool:
        return getattr(self, "own", None) is not None

    def keeping_own(self) -> Self:
        """With its present wording as the one that an undo returns to."""
        return self.but(kept=getattr(self, "own", None))

    def as_undecided(self) -> Self:
        return self.but(own=getattr(self, "kept", None)) if self.is_reworded else self

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class TextChange(BaseChange):
    type: Literal["text"]
    passage: str
    replacement: str
    anchor: Anchor
    """Where the passage stands in the draft or, once applied, the text that replaced it."""
    own: str | None = None
    kept: str | None = None
    """A person's wording from before any decision, such as the one that a session tested."""

    @property
    def wording(self) -> str:
        return self.replacement if self.own is None else self.own


class Worded(Value):
    """A value as the spec stores it, where None is the default, and as it takes effect."""

    written: Any = None
    shown: Any = None


class SettingChange(BaseChange):
    type: Literal["setting"]
    setting: str
    target: str | None = None
    path: Path
    before: Worded
    after: Worded
    own: Worded | None = None
    kept: Worded | None = None

    @property
    def wording(self) -> Worded:
        return self.after if self.own is None else self.own


class ApprovalChange(BaseChange):
    type: Literal["approval"]


class BindingChange(BaseChange):
    type: Literal["binding"]
    place: Literal["knowledge", "context_files"]
    name: str
    bind: bool
    order: tuple[str, ...] = ()
    """The list that it was unbound from, to put it back in its place."""


class SkillChange(BaseChange):
    type: Literal["skill"]
    skill: NamedText
    answers: int
    """In how many different answers the procedure was found."""
    own: NamedText | None = None
    kept: NamedText | None = None

    @property
    def wording(self) -> NamedText:
        return self.skill if self.own is None else self.own

    @property
    def is_idea(self) -> bool:
        return self.answers < ANSWERS_FOR_A_SKILL


Change = TextChange | SettingChange | ApprovalChange | BindingChange | SkillChange


class StoredChange(Value):
    change: Annotated[Change, Field(discriminator="type")]


def kind_of(change: Change) -> Kind:
    if isinstance(change, TextChange):
        return Kind.INSTRUCTIONS
    if isinstance(change, SkillChange):
        return Kind.SKILL
    is_tool = isinstance(change, SettingChange) and change.setting.startswith("tool.")
    return Kind.TOOL if is_tool else Kind.CONFIGURATION


def is_idea(change: Change) -> bool:
    return isinstance(change, SkillChange) and change.is_idea


def changes_model(change: Change) -> bool:
    return isinstance(change, SettingChange) and change.setting == "model"
