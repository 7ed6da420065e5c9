"""Printing. Results go to standard output, and progress and questions to standard error."""

import logging
import re
import sys
from collections.abc import Callable, Iterable

import pydantic_core
from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text
from typer import TyperException

from rules.errors import ErrorCode, Refusal, invalid
from rules.money import to_usd
from services.work.store import is_outage

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Terminal(Console):
    """Prints text as it is: neither markup nor a control character in it has any effect."""

    def __init__(self, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def say(self, *parts: str | tuple[str, str]) -> None:
        """One line of pieces, each plain or with a style."""
        pieces = ((part, "") if isinstance(part, str) else part for part in parts)
        line = [Segment(inert(text), self.get_style(style or "none")) for text, style in pieces]
        self.print(Segments([*line, Segment.line()]))  # Laying out a `Text` takes far longer.


out, err = Terminal(), Terminal(stderr=True)


def inert(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def finish(as_json: bool, document: object, show: Callable[[], None]) -> None:
    """Print a command's result in the form that was asked for."""
    if as_json:
        print(pydantic_core.to_json(document, indent=2, ensure_ascii=True).decode())
    else:
        show()


def json_usd(nanos: int) -> float:
    return float(to_usd(nanos))


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        err.say(("Note: ", "yellow"), note)


def agrees(question: str, yes: bool) -> bool:
    """Without a terminal to ask on, `--yes` must say so."""
    if yes:
        return True
    if not sys.stdin.isatty():
        raise invalid("There is no terminal to ask on. Pass --yes to confirm.")
    try:
        return err.input(Text(f"{question} [y/N] ")).strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        return False


def confirm(question: str, yes: bool) -> None:
    if not agrees(question, yes):
        raise invalid("Nothing was started.")


def report_failure(error: Exception, as_json: bool) -> None:
    code, message = "UNEXPECTED", "An unexpected error occurred."
    if isinstance(error, Refusal):
        code, message = error.code, error.message
    elif isinstance(error, TyperException):
        code, message = ErrorCode.INVALID, " ".join(error.format_message().split())
    elif isinstance(error, OSError):
        code, message = "UNAVAILABLE", f"{error.filename or 'Input or output'}: {error.strerror}."
    elif is_outage(error):
        code, message = "UNAVAILABLE", f"The database cannot be used: {error.__cause__}"
    else:
        logging.error("", exc_info=error)
    err.say(("Error: ", "bold red"), message)
    finish(as_json, {"error": {"code": code, "message": message}}, lambda: None)
