"""Reading and writing one value inside a stored spec. A list's items are addressed by name."""

import copy
from typing import Any

Path = tuple[str, ...]

_CREATED_ON_USE = {
    ("model_settings",),
    ("tool_overrides",),
    ("capabilities",),
    ("capabilities", "knowledge_search"),
}


class Gone(Exception):
    """What the path leads into is not in the spec."""


def value_at(data: dict[str, Any], path: Path) -> Any:
    """None stands for a value that is left at its default."""
    return _holders(data, path)[-1].get(path[-1])


def with_value(data: dict[str, Any], path: Path, value: Any) -> dict[str, Any]:
    changed = copy.deepcopy(data)
    holders = _holders(changed, path)
    if value is None:
        holders[-1].pop(path[-1], None)
    else:
        holders[-1][path[-1]] = value
    for depth in range(len(path) - 1, 0, -1):
        if not _created_on_use(path[:depth]):
            break
        if holders[depth]:
            holders[depth - 1][path[depth - 1]] = holders[depth]
        else:
            holders[depth - 1].pop(path[depth - 1], None)
    return changed


def _holders(data: dict[str, Any], path: Path) -> list[Any]:
    """The spec and each container on the way to the value."""
    holders: list[Any] = [data]
    for depth, step in enumerate(path[:-1], 1):
        here = holders[-1]
        items = {item["name"]: item for item in here} if isinstance(here, list) else here
        found = items.get(step)
        if found is None and not _created_on_use(path[:depth]):
            raise Gone
        holders.append({} if found is None else found)
    return holders


def _created_on_use(path: Path) -> bool:
    """Whether an empty container here means the same as none."""
    return path in _CREATED_ON_USE or (len(path) == 2 and path[0] == "tool_overrides")
