"""Cells that both kinds of file have. A cell is text, or JSON data when the file is JSON."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from rules.files.columns import Column, plain_name
from rules.files.spelled import as_text, parse_json
from rules.files.text import shown

T = TypeVar("T")

LIST_SEPARATOR = re.compile(r"[,;|\r\n]")
_ROLES = {"human": "user", "customer": "user", "ai": "assistant", "bot": "assistant"}


def one_of(meanings: Mapping[T, str], advice: str) -> Callable[[Any], T]:
    """A reader of words, given each meaning's spellings separated by spaces."""
    words = {word: meaning for meaning, spellings in meanings.items() for word in spellings.split()}

    def read(cell: Any) -> T:
        text = as_text(cell).strip()
        # Signs matter in numbers, and a spreadsheet may write 1 as 1.0.
        word = plain_name(text) if text[:1].isalpha() else re.sub(r"[.,]0+$", "", text)
        if word not in words:
            raise ValueError(f"{shown(text)} is not understood; write {advice}")
        return words[word]

    return read


def structure(cell: Any) -> Any:
    return parse_json(cell) if isinstance(cell, str) else cell


def holds_json(cell: Any) -> bool:
    return not isinstance(cell, str) or cell.lstrip().startswith(("[", "{"))


def items(cell: Any) -> list[Any]:
    """A JSON list, of which a single object is the short form."""
    value = structure(cell)
    return value if isinstance(value, list) else [value]


def names(cell: Any) -> list[Any]:
    """A JSON list, or names with commas, semicolons, bars or line breaks between them."""
    if holds_json(cell):
        return items(cell)
    return [name for part in LIST_SEPARATOR.split(cell) if (name := part.strip())]


def tool_call(call: Any) -> Any:
    """A call from its name alone, or from the shape in which OpenAI's API returns one."""
    if not isinstance(call, dict):
        return {"name": call}
    call = {key: value for key, value in call.items() if key not in ("id", "type")}
    if isinstance(call.get("function"), dict):
        call |= call.pop("function")
    if (arguments := call.pop("arguments", None) or call.pop("args", None)) is not None:
        call["arguments"] = structure(arguments)
    if call.get("result") is not None:
        call["result"] = as_text(call["result"])
    return call


def _history(cell: Any) -> list[Any]:
    return [_turn(turn) for turn in items(cell)]


def _turn(turn: Any) -> Any:
    if not isinstance(turn, dict) or not isinstance(role := turn.get("role"), str):
        return turn
    return turn | {"role": _ROLES.get(role.lower(), role.lower())}


def _variables(cell: Any) -> dict[str, str]:
    if not isinstance(value := structure(cell), dict):
        raise ValueError('must be an object, such as {"name": "Ada"}')
    return {name: "" if item is None else as_text(item) for name, item in value.items()}


QUESTION_COLUMNS = {
    "input": Column(
        as_text,
        "question query prompt user_input user_message user_query user_question input_text "
        "questions inputs request utterance message text",
        required=True,
    ),
    "history": Column(_history, "chat_history conversation_history previous_messages"),
    "variables": Column(_variables, "vars"),
}
