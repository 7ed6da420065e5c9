"""What a project file should say after a value changed, in the forms that its author chose."""

import json
from typing import Any

from rules.files.spelled import Spelled

_BINDINGS = ("mcp_servers", "specialists")


def as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_written(item) for item in value]
    return Spelled(json.dumps(value)) if isinstance(value, int | float) else value


def updated(written: Any, old: Any, new: Any, lean: Any, place: str = "") -> Any:
    """What is written, with the values that went from old to new. `lean` omits defaults."""
    if isinstance(old, list) and isinstance(new, list):
        return _items(written or [], old, new, lean, place in _BINDINGS)
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return as_written(lean)
    if not isinstance(written, list):
        return _mapping(written if isinstance(written, dict) else {}, old, new, lean)
    # Capabilities may be a list of names, for as long as none has settings.
    entry = _mapping({name: {} for name in written}, old, new, lean)
    entry = {name: settings for name, settings in entry.items() if settings is not None}
    return entry if any(entry.values()) else list(entry)


def _mapping(written: dict[str, Any], old: Any, new: Any, lean: Any) -> dict[str, Any]:
    entry = {key: item for key, item in written.items() if key in new or key not in old}
    for key, item in new.items():
        if key not in old or old[key] != item:
            entry[key] = updated(entry.get(key), old.get(key), item, lean.get(key, item), key)
    return entry


def _items(written: list[Any], old: list[Any], new: list[Any], lean: Any, short: bool) -> list[Any]:
    before = {_name(value): (text, value) for text, value in zip(written, old, strict=False)}

    def item(value: Any, brief: Any) -> Any:
        text, earlier = before.get(_name(value), (None, None))
        if earlier == value:
            return text
        if isinstance(text, dict):
            return updated(text, earlier, value, brief)
        return brief["name"] if short and len(brief) == 1 else as_written(brief)

    return [item(value, brief) for value, brief in zip(new, lean, strict=True)]


def _name(value: Any) -> str:
    return repr(value.get("name", value) if isinstance(value, dict) else value)
