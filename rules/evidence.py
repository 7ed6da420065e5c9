"""What the improver reads, and what it proposes."""

from enum import StrEnum

from rules.conversation import Message, ToolCall
from rules.values import Text, Value


class Signal(StrEnum):
    """Why an answer is evidence, from the most telling to the least."""

    RATED_DOWN = "rated_down"
    FAILED_CASE = "failed_case"
    FAILED_RUN = "failed_run"
    RATED_UP = "rated_up"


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


class Citation(Value):
    """A claim that `text` stands in the evidence with this label. It is not yet verified."""

    label: Text
    text: Text


class TextProposal(Value):
    """Replace one passage of the instructions. An empty passage adds text at the end."""

    passage: Text
    occurrence: int | None = None
    """Which occurrence of the passage is meant, from 1."""
    replacement: Text
    rationale: Text
    expected_effect: Text = ""
    citations: tuple[Citation, ...] = ()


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
    COLLIDES = "collides"


class RefusedIdea(Value):
    """A proposal that was not stored, and why."""

    reason: RefusalReason
    message: Text
    idea: Text = ""
