"""Checks the parts of a project file, with messages that name file, line and key."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rules.errors import invalid
from rules.files.spelled import validate
from rules.files.yaml_document import Document, KeyPath
from rules.values import Name, Value

V = TypeVar("V", bound=Value)

_WORDING = {
    "missing": "missing",
    "string_pattern_mismatch": "use only letters, digits, '.', '_' and '-'",
    "string_type": "must be text; put it in quotes",
    "tuple_type": "must be a list",
    "model_type": "must be a mapping of keys to values",
    "union_tag_not_found": "needs a 'type'",
}

_OUR_WORDS = {
    **dict.fromkeys(("prompt", "system", "system_prompt"), "instructions"),
    **dict.fromkeys(("prompt_file", "system_prompt_file"), "instructions_file"),
    **dict.fromkeys(("questions", "tests"), "cases"),
    "conversations": "runs",
    "api_base": "base_url",
}
"""For the keys that other tools use."""


class _Named(Value):
    name: Name


def mapping_at(document: Document, *path: str) -> dict[str, Any]:
    """A copy of the mapping there, without the keys that have no value."""
    data = document.root.data
    for depth in range(len(path) + 1):
        if not isinstance(data := {} if data is None else data, dict):
            raise document.refusal(path[:depth], _WORDING["model_type"])
        data = data.get(path[depth]) if depth < len(path) else data
    return {key: value for key, value in data.items() if value is not None}


def names_in(document: Document, *path: str) -> list[str]:
    """The keys of the mapping there, also those without a value."""
    mapping_at(document, *path)
    names = list(mapping_at(document, *path[:-1]).get(path[-1], ()))
    for name in names:
        try:
            _Named(name=name)
        except ValidationError as error:
            raise document.refusal((*path, name), _wording(error.errors()[0])) from None
    return names


def take(data: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Remove these keys from the data, and return them."""
    return {key: data.pop(key) for key in keys if key in data}


def checked(
    model: type[V],
    data: dict[str, Any],
    document: Document,
    path: KeyPath,
    also: Collection[str] = (),
) -> V:
    """`also` names the other keys that are allowed at this path, for suggestions."""
    try:
        return validate(model, data)
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:20]:
            unknown = problem["type"] == "extra_forbidden"
            wording = _advice(model, problem["loc"], also) if unknown else _wording(problem)
            place = document.place([*path, *_without_tags(problem["loc"], data)])
            problems.append(f"{place}: {wording}")
        raise invalid("\n".join(problems), *map(str, path)) from None


def _advice(model: type[Value], location: KeyPath, also: Collection[str]) -> str:
    """What to write in place of a key that the model does not have."""
    key = str(location[-1])
    if len(location) > 1:
        return unknown_key(key, _nested_keys(model) - {key}, list_all=False)
    for name, field in model.model_fields.items():
        if key in getattr(field.annotation, "model_fields", ()):
            return f"this key belongs under '{name}'"
    return unknown_key(key, [*model.model_fields, *also])


def unknown_key(key: str, known: Collection[str], list_all: bool = True) -> str:
    others = f"; the keys here are {', '.join(known)}" if list_all else ""
    return "unknown key" + (near_miss(_OUR_WORDS.get(key, key), known) or others)


def near_miss(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), sorted(known), n=1, cutoff=0.7)
    return f"; did you mean '{close[0]}'?" if close else ""


def _wording(problem: ErrorDetails) -> str:
    return _WORDING.get(problem["type"], problem["msg"].removeprefix("Value error, "))


def _nested_keys(model: type[Value]) -> set[str]:
    parts = model.model_json_schema().get("$defs", {}).values()
    return {key for part in parts for key in part.get("properties", ())}


def _without_tags(location: KeyPath, data: Any) -> KeyPath:
    """Pydantic puts the type of a check into the location, where the file has no such key."""
    steps = []
    for step in location[:-1]:
        keys = (
            range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ()
        )
        if step in keys:
            steps.append(step)
            data = data[step]
    return [*steps, *location[-1:]]
