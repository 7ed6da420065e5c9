"""What the improver reads, and what it proposes."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.conversation import Message, ToolCall
from rules.values import Text, Value, storable_json

MAX_EXPLANATION = 100_000


class Signal(StrEnum):
    """Why an answer is evidence, from the most telling to the least."""

    RATED_DOWN = "rated_down"
    FAILED_CASE = "failed_case"
    FAILED_RUN = "failed_run"
    RATED_UP = "rated_up"


class Wanted(Value):
    """What a check missed: the whole answer, some words in it, or a call to a tool."""

    kind: Literal["answer", "words", "tool"]
    text: Text


class Evidence(Value):
    """One answer, with credentials already redacted."""

    label: str
    """What people and helpers call it: "Conversation 1", "Test question 2"."""
    signal: Signal
    question: Text
    answer: Text = ""
    history: tuple[Message, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    feedback: tuple[Text, ...] = ()
    """Comments on ratings, the error of a failed run, or why the grading failed a test answer."""
    expected: Text | None = None
    """A training case's reference answer."""
    wanted: Wanted | None = None

    @property
    def quotable(self) -> list[str]:
        """The texts that belong to the run itself. Grades and reference answers do not."""
        texts = [self.question, self.answer, *(turn.content for turn in self.history)]
        texts += [call.result for call in self.tool_calls if call.result]
        return texts if self.signal is Signal.FAILED_CASE else [*texts, *self.feedback]

    @property
    def texts(self) -> list[str]:
        arguments = [str(call.arguments) for call in self.tool_calls]
        return [*self.quotable, *self.feedback, self.expected or "", *arguments]


class Syllabus(Value):
    """Which cases the improver may learn from: by default, the training cases of any dataset.

    A session's attempt names its one dataset, in one version, and what stays unread in it.
    """

    dataset_id: str | None = None
    version: int | None = None
    unread: frozenset[str] = frozenset()
    earlier_attempts: str = ""
    """Their verdicts and counts."""


class Citation(Value):
    """A claim that `text` stands in the evidence with this label. It is not yet verified."""

    label: Text
    text: Text


class Proposal(Value):
    """A change as a helper or another program words it. Nothing about it is checked yet."""

    rationale: Text = Field(max_length=MAX_EXPLANATION)
    expected_effect: Text = Field(default="", max_length=MAX_EXPLANATION)
    citations: tuple[Citation, ...] = ()


class TextProposal(Proposal):
    """Replace one passage of the instructions. An empty passage adds text at the end."""

    passage: Text
    occurrence: int | None = None
    """Which occurrence of the passage is meant, from 1."""
    replacement: Text

    @property
    def idea(self) -> str:
        return self.replacement


class SettingProposal(Proposal):
    """Give one part of the spec a new value. `rules.changes.policy` says which parts may change."""

    setting: Text = Field(max_length=200)
    target: Text | None = Field(default=None, max_length=500)
    """The tool, specialist, knowledge base, context file or MCP server that is meant."""
    value: Annotated[Any, BeforeValidator(storable_json)]

    @property
    def idea(self) -> str:
        return f"{' of '.join(filter(None, (self.setting, self.target)))}: {self.value}"


class SkillProposal(Proposal):
    """Add a skill for a procedure that several answers show."""

    name: Text
    description: Text
    body: Text

    @property
    def idea(self) -> str:
        return f"{self.name}: {self.description}"


AnyProposal = TextProposal | SettingProposal | SkillProposal


class RefusalReason(StrEnum):
    PASSAGE_MISSING = "passage_missing"
    PASSAGE_AMBIGUOUS = "passage_ambiguous"
    NOTHING_CHANGED = "nothing_changed"
    REPLY_CUT_OFF = "reply_cut_off"
    REPLY_UNREADABLE = "reply_unreadable"
    VARIABLE_LOST = "variable_lost"
    PERSONAL_DETAILS = "personal_details"
    CREDENTIAL = "credential"
    DISMISSED_BEFORE = "dismissed_before"
    ALREADY_WAITING = "already_waiting"
    TOO_LONG = "too_long"
    NO_SUCH_TOOL = "no_such_tool"
    NO_SUCH_RESOURCE = "no_such_resource"
    SETTING_NOT_ALLOWED = "setting_not_allowed"
    INVALID_VALUE = "invalid_value"
    NOT_IN_DIFF = "not_in_diff"
    UNSUPPORTED = "unsupported"


class RefusedIdea(Value):
    """A proposal that was not stored, and why."""

    reason: RefusalReason
    message: Text
    idea: Text = ""
