"""Every way in which a session can move. Nothing else changes its status or its step."""

from enum import StrEnum
from typing import NamedTuple

from rules.errors import conflict


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    READY = "ready"
    STOPPED = "stopped"
    FAILED = "failed"
    ACCEPTED = "accepted"
    PUBLISHED = "published"
    DISCARDED = "discarded"
    CANCELLED = "cancelled"
    STALE = "stale"


class Step(StrEnum):
    UNDERSTAND = "understand"
    CHANGES = "changes"
    TEST = "test"
    RESULT = "result"
    ACCEPT = "accept"


class Move(StrEnum):
    BEGIN = "begin"
    HALT = "halt"
    PROVE = "prove"
    STOP = "stop"
    FAIL = "fail"
    LOSE_RIGHTS = "lose_rights"
    GO_STALE = "go_stale"
    CONTINUE = "continue"
    RETRY = "retry"
    SELECT = "select"
    GO_BACK = "go back"
    ACCEPT = "accept"
    PUBLISH = "publish"
    DISCARD = "discard"
    CANCEL = "cancel"


class Reason(StrEnum):
    """Why a session stopped or closed. After a test it is the verdict."""

    NO_DATA = "no_data"
    NO_CHANGE = "no_change"
    MIXED = "mixed"
    WORSE = "worse"
    NO_DIFFERENCE = "no_difference"
    INCONCLUSIVE = "inconclusive"
    INVALID = "invalid"
    STEP_FAILED = "step_failed"
    RIGHTS_LOST = "rights_lost"
    AGENT_CHANGED = "agent_changed"
    QUESTIONS_CHANGED = "questions_changed"
    GRADING_CHANGED = "grading_changed"
    REPLACED = "replaced"
    EXPIRED = "expired"
    ERASED = "erased"


class State(NamedTuple):
    status: Status
    step: Step


class Row(NamedTuple):
    statuses: tuple[Status, ...]
    steps: tuple[Step, ...]
    move: Move
    status: Status
    step: Step | None = None
    """None keeps the step."""


_S, _P = Status, Step
WORKING = (_S.QUEUED, _S.RUNNING)
HALTED = (_S.WAITING, _S.READY, _S.STOPPED, _S.FAILED)
OPEN = (*WORKING, *HALTED)
PAID_STEPS = (_P.UNDERSTAND, _P.CHANGES, _P.TEST)
MAX_ATTEMPTS = 3
START = State(_S.QUEUED, _P.UNDERSTAND)

_ANY = (*PAID_STEPS, _P.RESULT)
_MIDWAY = (_S.WAITING, _S.STOPPED, _S.FAILED)
_AT_RESULT = (_S.READY, _S.STOPPED), (_P.RESULT,)

TABLE = (
    Row((_S.QUEUED,), PAID_STEPS, Move.BEGIN, _S.RUNNING),
    Row(WORKING, (_P.UNDERSTAND, _P.CHANGES), Move.HALT, _S.WAITING),
    Row(WORKING, (_P.TEST,), Move.PROVE, _S.READY, _P.RESULT),
    Row(WORKING, PAID_STEPS, Move.STOP, _S.STOPPED, _P.RESULT),
    Row(WORKING, PAID_STEPS, Move.FAIL, _S.FAILED),
    Row(WORKING, PAID_STEPS, Move.LOSE_RIGHTS, _S.STOPPED),
    Row((_S.WAITING,), (_P.UNDERSTAND,), Move.CONTINUE, _S.QUEUED, _P.CHANGES),
    Row((_S.WAITING,), (_P.CHANGES,), Move.CONTINUE, _S.QUEUED, _P.TEST),
    Row(*_AT_RESULT, Move.CONTINUE, _S.QUEUED, _P.CHANGES),
    Row((_S.FAILED, _S.STOPPED), PAID_STEPS, Move.RETRY, _S.QUEUED),
    Row(*_AT_RESULT, Move.SELECT, _S.READY),
    Row(_MIDWAY, (_P.CHANGES, _P.TEST), Move.GO_BACK, _S.READY, _P.RESULT),
    Row(*_AT_RESULT, Move.STOP, _S.STOPPED),
    Row((_S.READY,), (_P.RESULT,), Move.ACCEPT, _S.ACCEPTED, _P.ACCEPT),
    Row((_S.READY,), (_P.RESULT,), Move.PUBLISH, _S.PUBLISHED, _P.ACCEPT),
    Row(HALTED, _ANY, Move.DISCARD, _S.DISCARDED),
    Row(OPEN, _ANY, Move.CANCEL, _S.CANCELLED),
    Row(OPEN, _ANY, Move.GO_STALE, _S.STALE),
)

_NEXT = {
    (State(status, step), row.move): State(row.status, row.step or step)
    for row in TABLE
    for status in row.statuses
    for step in row.steps
}


def can(state: State, move: Move) -> bool:
    return (state, move) in _NEXT


def after(state: State, move: Move) -> State:
    if can(state, move):
        return _NEXT[state, move]
    if state.status not in OPEN:
        raise conflict(f"This session is {state.status}, and can only be read.")
    raise conflict(f"A session that is {state.status} at the step {state.step} cannot {move}.")
