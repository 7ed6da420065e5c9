"""What people are told about, and through which channels."""

from enum import StrEnum

from rules.permissions import Permission


class NotificationKind(StrEnum):
    SUITE_PASSED = "suite_passed"
    SUITE_NOT_PASSED = "suite_not_passed"
    EVAL_ENDED = "eval_ended"
    WRITING_ENDED = "writing_ended"
    APPROVAL_WAITING = "approval_waiting"
    SESSION_HALTED = "session_halted"
    SESSION_ENDED = "session_ended"
    ATTRIBUTION_ENDED = "attribution_ended"
    KNOWLEDGE_CHECK_ENDED = "knowledge_check_ended"
    MATERIAL_APPLIED = "material_applied"


class Channel(StrEnum):
    IN_APP = "in_app"
    EMAIL = "email"


_K = NotificationKind

HEADINGS = {
    _K.SUITE_PASSED: "A suite passed",
    _K.SUITE_NOT_PASSED: "A suite did not pass",
    _K.EVAL_ENDED: "An eval run ended",
    _K.WRITING_ENDED: "Question writing ended",
    _K.APPROVAL_WAITING: "A tool call waits for approval",
    _K.SESSION_HALTED: "An improvement session waits for you",
    _K.SESSION_ENDED: "An improvement session ended",
    _K.ATTRIBUTION_ENDED: "An attribution ended",
    _K.KNOWLEDGE_CHECK_ENDED: "A knowledge check ended",
    _K.MATERIAL_APPLIED: "A skill or context file of your agent changed",
}

NEEDS = {
    Permission.APPROVALS_DECIDE: (_K.APPROVAL_WAITING,),
    Permission.RUNS_VIEW: (
        _K.SESSION_HALTED,
        _K.SESSION_ENDED,
        _K.ATTRIBUTION_ENDED,
        _K.KNOWLEDGE_CHECK_ENDED,
    ),
}
"""The kinds that are about an agent and need more than the right to view it."""


def on_by_default(kind: NotificationKind, channel: Channel) -> bool:
    return channel is Channel.IN_APP or kind not in (_K.SUITE_PASSED, _K.EVAL_ENDED)
