"""The one way in which Redraft says no."""

from collections.abc import Sequence
from enum import StrEnum

MAX_MESSAGE = 20_000


class ErrorCode(StrEnum):
    NOT_FOUND = "NOT_FOUND"
    FORBIDDEN = "FORBIDDEN"
    INVALID = "INVALID"
    CONFLICT = "CONFLICT"
    NO_LONGER_FITS = "NO_LONGER_FITS"
    PRICE_MOVED = "PRICE_MOVED"
    OVER_BUDGET = "OVER_BUDGET"
    TOO_FEW_QUESTIONS = "TOO_FEW_QUESTIONS"
    RATE_LIMITED = "RATE_LIMITED"


class Refusal(Exception):
    """An expected refusal. Its message is written for the user and is safe to show."""

    def __init__(self, code: ErrorCode, message: str, field: Sequence[str] = ()) -> None:
        # It may quote the input, whatever its length and characters.
        if len(message) > MAX_MESSAGE:
            message = f"{message[: MAX_MESSAGE - 1]}…"
        message = message.encode(errors="replace").decode()
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = list(field)


def invalid(message: str, *field: str) -> Refusal:
    return Refusal(ErrorCode.INVALID, message, field)


def not_found(what: str) -> Refusal:
    return Refusal(ErrorCode.NOT_FOUND, f"{what} was not found.")


def conflict(message: str) -> Refusal:
    return Refusal(ErrorCode.CONFLICT, message)


def forbidden(message: str) -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, message)
